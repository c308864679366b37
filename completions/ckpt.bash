# shellcheck shell=bash
# Completion for the ckpt tools. The words come from the tool itself.

_ckpt() {
    # Not COMP_WORDS, which is also split at = and :.
    local line=${COMP_LINE:0:COMP_POINT} words word='' reply
    read -ra words <<<"$line"
    if [[ $line != *[[:space:]] ]]; then
        word=${words[-1]}
        unset "words[$((${#words[@]} - 1))]" # RHEL 7's bash cannot unset -1
    fi
    local settled=${word%"$2"}
    COMPREPLY=()
    while IFS=$'\t' read -r reply _; do
        case $reply in
        :files) compopt -o default ;;
        :directories) compopt -o dirnames ;;
        *) COMPREPLY+=("${reply#"$settled"}") ;;
        esac
    done < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" "$word" 2>/dev/null)
}

complete -F _ckpt ckpt-{path,get,fallback,window,set,status,check,log,sql,mend}
