use crate::support::{Sandbox, assert_has, assert_lacks};

const FIRST: &str =
    "# Shop\n## Phase 1: Cart\n1. Write a test\n2. Sum the cart\n## Phase 2: Pay\n1. Take cards\n2. Take cash\n";

fn shop(plan: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plan.md", plan);
    sandbox.ok(&["create", "shop", "--plan", "plan.md"]);
    sandbox
}

fn replan(sandbox: &Sandbox, plan: &str) -> String {
    sandbox.write("plan.md", plan);
    sandbox.ok(&["update", "shop", "--plan", "plan.md"])
}

#[test]
fn a_new_phase_comes_in_open_and_the_lost_steps_are_named() {
    let sandbox = shop(FIRST);
    sandbox.ok(&["update", "shop", "--done", "1.1,1.2"]);
    let second = "# Shop\n## Phase 2: Pay\n1. Take cards\n## Phase 3: Post\n- [ ] Write a test\n- [x] Print labels\n";
    assert_has(
        &replan(&sandbox, second),
        &[
            "still open (2.2 Take cash)",
            "`--drop 2.2`",
            "done (1.1 Write a test; 1.2 Sum the cart)",
        ],
    );
    assert_has(
        &sandbox.role("shop", "tasks"),
        &["## Phase 3: Post\n\n- [ ] 3.1 Write a test\n- [ ] 3.2 Print labels\n"],
    );
    assert_has(&replan(&sandbox, second), &["nothing to change"]);
}

#[test]
fn a_phase_that_is_renamed_or_renumbered_and_a_step_that_moves_keep_their_items() {
    let sandbox = shop(FIRST);
    let before = sandbox.role("shop", "tasks");
    for plan in [
        FIRST.replace("Phase 1: Cart", "Phase 1: Basket"),
        FIRST.replace("Phase 2", "Phase 5"),
        "# Shop\n## Phase 1: Cart\n1. Write a test\n## Phase 2: Pay\n1. Sum the cart\n2. Take cards\n3. Take cash\n"
            .to_owned(),
    ] {
        assert_lacks(&replan(&sandbox, &plan), &["lacks"]);
        assert_eq!(sandbox.role("shop", "tasks"), before);
    }
}

#[test]
fn a_new_step_goes_before_the_closing_item_and_reopens_it() {
    let sandbox = shop("## Steps\n1. Sum the cart\n## Verification\n- Buy a hat\n");
    sandbox.ok(&["update", "shop", "--done", "1.1,2.1"]);
    replan(
        &sandbox,
        "## Steps\n1. Sum the cart\n2. Add tax\n## Verification\n- Buy a hat\n",
    );
    assert_has(
        &sandbox.role("shop", "tasks"),
        &[
            "- [x] 1.1 Sum the cart\n- [ ] 1.2 Add tax\n",
            "- [ ] 2.1 Verify the work",
        ],
    );
}

#[test]
fn an_inserted_phase_takes_its_place_and_its_number() {
    let sandbox = shop(FIRST);
    sandbox.ok(&["update", "shop", "--done", "1.1,1.2"]);
    let second = FIRST.replace(
        "## Phase 2: Pay",
        "## Phase 2: Tax\n1. Look up the rate\n## Phase 3: Pay",
    );
    replan(&sandbox, &second);
    assert_has(
        &sandbox.role("shop", "tasks"),
        &["cart\n\n## Phase 2: Tax\n\n- [ ] 3.1 Look up the rate\n\n## Phase 3: Pay\n\n- [ ] 2.1 Take cards\n"],
    );
    assert_has(
        &sandbox.role("shop", "context"),
        &["Cart\n- [ ] Phase 2: Tax\n- [ ] Phase 3: Pay\n"],
    );
    assert_has(&sandbox.ok(&["status"]), &["Look up the rate"]);
    assert_has(&replan(&sandbox, &second), &["nothing to change"]);
}

#[test]
fn an_inserted_step_takes_its_place_and_is_next_even_among_finished_work() {
    let sandbox = shop(FIRST);
    sandbox.ok(&["update", "shop", "--done", "1.1,1.2,2.1"]);
    let second = FIRST.replace("1. Write", "1. Draw it\n1. Write");
    replan(
        &sandbox,
        &second.replace("2. Take cash", "2. Take cheques\n3. Take cash"),
    );
    assert_has(
        &sandbox.role("shop", "tasks"),
        &[
            "- [ ] 1.3 Draw it\n- [x] 1.1 ",
            "cards\n- [ ] 2.3 Take cheques\n- [ ] 2.2 Take cash",
        ],
    );
    assert_has(&sandbox.ok(&["status"]), &["Draw it"]);
}
