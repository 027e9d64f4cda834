# Reads "GLOB COUNTER=VALUE..." lines, then the output of parse, and checks all the sums in one pass.
NR == FNR {
    pattern = $1
    gsub(/\./, "[.]", pattern)
    gsub(/\*/, ".*", pattern)
    for (i = 2; i <= NF; i++) {
        split($i, pair, "=")
        glob[++count] = $1
        regex[count] = "^" pattern "$"
        name[count] = pair[1]
        wanted[count] = pair[2]
        checks[pair[1], ++uses[pair[1]]] = count
    }
    next
}

$4 in uses {
    for (i = 1; $5 && i <= uses[$4]; i++)
        if ($6 ~ regex[checks[$4, i]])
            found[checks[$4, i]] += $5
}

END {
    for (i = 1; i <= count; i++) {
        if (found[i] + 0 != wanted[i] + 0) {
            printf "%s: %s is %.0f, not %s\n", glob[i], name[i], found[i], wanted[i]
            failed = 1
        }
    }
    exit failed
}
