
_devdocs_with_tasks() {
    local name typed="${COMP_WORDS[COMP_CWORD]}"
    COMPREPLY=()
    if [[ $typed != [-./]* ]]; then
        while IFS= read -r name; do
            printf -v name %q "$name"
            [[ $name == "$typed"* ]] && COMPREPLY+=("$name")
        done < <(devdocs completions bash --tasks-after "${COMP_WORDS[@]:0:COMP_CWORD}" 2>/dev/null)
    fi
    ((${#COMPREPLY[@]})) || _devdocs "$@"
}
complete -F _devdocs_with_tasks -o bashdefault -o default devdocs
