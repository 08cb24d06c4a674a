package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.graph.Cause;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What the kernel refuses to a container that lacks a capability. */
final class Privileges {
  private static final Pattern REFUSED =
      Pattern.compile("(?i)operation not permitted|permission denied|EPERM");

  /**
   * @param usual whether runtimes grant it unless it is dropped
   */
  private record Need(String capability, boolean usual, Pattern signs) {
    Need(String capability, boolean usual, String signs) {
      this(capability, usual, Pattern.compile(signs));
    }
  }

  private static final List<Need> NEEDS =
      List.of(
          new Need(
              "NET_ADMIN",
              false,
              "RTNETLINK|SIOC[SAD]|TUNSETIFF|\\bip6?tables\\b|^(?:ip|nft|tc|ifconfig): "),
          new Need("SYS_ADMIN", false, "^u?mount: |\\bunshare\\b|\\bsetns\\b|sethostname"),
          new Need("SYS_TIME", false, "can(?:'t|not) set date|settimeofday|adjtimex"),
          new Need("SYS_RESOURCE", false, "setrlimit|\\bulimit: "),
          new Need("IPC_LOCK", false, "\\bmlock|lock memory"),
          new Need("CHOWN", true, "\\bl?chown\\b|changing ownership"),
          new Need("SETGID", true, "\\b(?:setgid|setgroups|initgroups)\\b|can't set groups"),
          new Need("SETUID", true, "\\bset(?:res)?uid\\b|failed switching to"));

  private Privileges() {}

  static Optional<Cause> examine(Suspect suspect) {
    if (suspect.crash().isEmpty() || Json.isTrue(suspect.security("privileged"))) {
      return Optional.empty();
    }
    return suspect
        .saying(REFUSED)
        .flatMap(
            line ->
                NEEDS.stream()
                    .filter(need -> need.signs().matcher(line).find())
                    .flatMap(need -> lack(suspect, line, need).stream()))
        .findFirst();
  }

  private static Optional<Cause> lack(Suspect suspect, String line, Need need) {
    JsonNode capabilities = suspect.security("capabilities");
    boolean dropped = lists(capabilities.path("drop"), need);
    boolean granted = lists(capabilities.path("add"), need) || (need.usual() && !dropped);
    long user = Json.number(suspect.security("runAsUser"));
    if (granted && user == 0) {
      return Optional.empty();
    }
    String why = "it runs as non-root user %s (runAsUser), who has none".formatted(user);
    String fix = "Run this step as user 0 with that capability, or leave it out";
    if (user == 0) {
      why = "its securityContext.capabilities " + (need.usual() ? "drop it" : "do not add it");
      fix =
          "If it should have it, put " + need.capability() + " in securityContext.capabilities.add";
    } else if (need.capability().equals("CHOWN")) {
      fix =
          "Set the pod's securityContext.fsGroup instead of changing owners, or run this step as user 0";
    }
    return Optional.of(
        suspect.logged(
            "capability-missing",
            line,
            "needs the capability %s, but %s.".formatted(need.capability(), why),
            suspect.edit(fix)));
  }

  private static boolean lists(JsonNode names, Need need) {
    return Json.strings(names).stream()
        .map(name -> name.toUpperCase(Locale.ROOT))
        .anyMatch(name -> name.equals("ALL") || name.endsWith(need.capability()));
  }
}
