
function __devdocs_tasks
    string match -qr '^[-./]' -- (commandline -ct); and return 1
    devdocs completions fish --tasks-after (commandline -opc) 2>/dev/null | string match -r '.+'
end
complete -c devdocs -n '__devdocs_tasks >/dev/null' -f -a '(__devdocs_tasks)' -d task
