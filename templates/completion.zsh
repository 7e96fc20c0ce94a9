_devdocs() {
    local -a names
    if [[ $PREFIX != [-./]* ]]; then
        names=(${(f)"$(devdocs completions zsh --tasks-after "${(@Q)words[1,CURRENT-1]}" 2>/dev/null)"})
        compadd -a names && return
    fi
    _devdocs_without_tasks "$@"
}

_devdocs_without_tasks() {
