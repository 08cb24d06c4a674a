package dev.slipway.hosts.build;

import dev.slipway.cluster.recipe.NodeScripts;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A controller manager or a scheduler that listens on a host, and so has taken its settings.
 *
 * @param lease the one that it stands for; empty where it elects no leader, or its flags do not
 *     tell
 */
record Listening(String program, long pid, Duration age, Optional<Key> lease) {
  /** The pause spares a starting host's processor. */
  static final String SCRIPT =
      NodeScripts.command(
          """
          sleep 0.5
          ports=$(ss -Hltnp)
          for program in kube-controller-manager kube-scheduler; do
            pattern="\\"${program:0:15}\\",pid=([0-9]+)"
            [[ $ports =~ $pattern ]] || continue
            pid=${BASH_REMATCH[1]}
            age=$(ps -o etimes= -p "$pid") || continue
            flags=$(tr '\\0' '\\n' <"/proc/$pid/cmdline" | grep -E '^--(leader-elect|config)' | tr '\\n' ' ') || true
            echo "$program $pid ${age// /} $flags"
          done
          """);

  private static final Pattern LINE =
      Pattern.compile("(?m)^(kube-\\S+) (\\d{1,18}) (\\d{1,18})(.*)$");

  /** Reads what {@link #SCRIPT} has printed. */
  static List<Listening> parse(String output) {
    return LINE.matcher(output)
        .results()
        .map(
            line ->
                new Listening(
                    line.group(1),
                    Long.parseLong(line.group(2)),
                    Duration.ofSeconds(Long.parseLong(line.group(3))),
                    leaseOf(line.group(1), line.group(4))))
        .toList();
  }

  private static Optional<Key> leaseOf(String program, String flags) {
    Map<String, String> given = new HashMap<>();
    for (String flag : flags.strip().split(" +", -1)) {
      String[] parts = flag.split("=", 2);
      given.put(parts[0], parts.length == 2 ? parts[1] : "");
    }
    boolean known =
        !given.containsKey("--config")
            && !given.getOrDefault("--leader-elect", "").matches("(?i)f|false|0")
            && given.getOrDefault("--leader-elect-resource-lock", "leases").endsWith("leases");
    return Optional.of(
            new Key(
                given.getOrDefault("--leader-elect-resource-namespace", Waits.SYSTEM),
                given.getOrDefault("--leader-elect-resource-name", program)))
        .filter(_ -> known);
  }
}
