# Prints each skipped test in Surefire's XML reports, with its reason.

function attribute(name) {
  if (!match($0, " " name "=\"[^\"]*\"")) return ""
  return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 4)
}

/<testcase / { test = attribute("classname") " " attribute("name") }

/<skipped/ {
  reason = attribute("message")
  # An aborted test has its reason at the top of a stack trace: AssertJ's begins on the second line.
  if (reason == "" && match($0, /Exception: /)) {
    reason = substr($0, RSTART + RLENGTH)
    if (reason == "") getline reason
  }
  gsub(/&quot;/, "\"", reason)
  gsub(/&apos;/, "'", reason)
  print "  " test ": " (reason == "" ? "no reason given" : reason)
}
