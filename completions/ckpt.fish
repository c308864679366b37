# Completion for the ckpt tools. The words come from the tool itself.

function __ckpt_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l option (string match --regex -- '^--[^=]*=' "$word"; or echo)
    set -l path (string replace --regex -- '^--[^=]*=' '' "$word")
    for reply in ($words[1] --complete $words[2..-1] "$word" 2>/dev/null)
        switch $reply
            case :files
                printf '%s\n' $option(__fish_complete_path "$path")
            case :directories
                printf '%s\n' $option(__fish_complete_directories "$path")
            case '*'
                printf '%s\n' $reply
        end
    end
end

for tool in ckpt-{path,get,fallback,window,set,status,check,log,sql,mend}
    complete --erase --command $tool
    complete --command $tool --no-files --arguments '(__ckpt_complete)'
end
