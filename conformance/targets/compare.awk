# Usage: awk -f compare.awk [-v operations=N] REFERENCE TRANSCRIPT
# Names the first case in which two transcripts of the suite differ. The second may leave whole
# operations out, if it has N of them.

FNR == 1 { next }
FILENAME == ARGV[1] { expected[$1, $2] = $0; cases[$1]++; passed[$1] += $NF == "0"; next }
$0 == expected[$1, $2] { equal[$1]++; total++; next }
{
    count = split(expected[$1, $2], words)
    for (at = 1; at <= count && (words[at] "") == ($at ""); at++) if ($at == "out") start = at
    printf "%s, case %s, differs at %s word %d: expected %s, got %s\n", $1, $2,
        start ? "output" : "input", at - (start ? start : 3), words[at], $at
    input = expected[$1, $2]
    sub(/ out .*/, "", input)
    print substr(input, 1, 2000) (length(input) > 2000 ? " ..." : "")
    printf "The whole case is line %d of %s\n", FNR, FILENAME
    failed = 1
    exit
}
END {
    if (failed) exit 1
    for (name in equal) found++
    for (name in cases) {
        if ((!operations || name in equal) && equal[name] != cases[name]) problem = name " is incomplete"
        if (2 * passed[name] < cases[name]) problem = "most cases of " name " end in an error"
    }
    if (!found || operations && found != operations) problem = "there are " found + 0 " operations"
    print problem ? problem : "the same bits in " total " cases of " found " operations"
    exit problem != ""
}
