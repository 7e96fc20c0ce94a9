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
