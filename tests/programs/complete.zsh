# Types a line and Tab into a real shell, which has the completion in the current directory, and prints what
# the line has become. Usage: zsh -f complete.zsh bash|zsh LINE
zmodload zsh/zpty
export TERM=dumb INPUTRC=/dev/null HISTFILE=/dev/null
if [[ $1 == bash ]]; then
    zpty shell bash --norc -i
    setup='source ./ptui.bash'
else
    zpty shell zsh -f -i
    setup='bindkey -e; fpath=($PWD $fpath); autoload compinit; compinit -u -D'
fi
zpty -w shell "$setup; PS1=ready\$((6 * 7))"
zpty -r shell seen '*ready42*'
# X marks the cursor. ^A and ^E then wrap the line in an echo.
zpty -w shell "$2"$'\t'$'X\C-a''echo "<$((6 * 7))>" '$'\C-e'' "<$((6 * 8))>"'
zpty -r shell seen '*<48>*'
zpty -d shell
seen=${seen##*<42> }
print -r -- "${seen%%X <48>*}|"
