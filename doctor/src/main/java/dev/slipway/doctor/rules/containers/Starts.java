package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Container;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Containers whose program never gets to run. */
final class Starts {
  private static final Pattern EXEC =
      Pattern.compile("exec: \\\\?\"([^\"\\\\]+)|executable file `([^`]+)`");
  private static final Pattern SHELL_LACKS =
      Pattern.compile("([^\\s:]++): (?:command not found|not found|Permission denied)$");
  private static final Pattern NO_INTERPRETER = Pattern.compile("^exec (\\S+): no such file");
  private static final Pattern FORMAT = Pattern.compile("(?i)exec format error");
  private static final Pattern NAMED_USER = Pattern.compile("non-numeric user \\(([^)]*)\\)");
  private static final int CANNOT_EXECUTE = 126;
  private static final int NOT_FOUND = 127;

  private Starts() {}

  static Optional<Cause> examine(Suspect suspect) {
    String error =
        suspect.container().waitingMessage()
            + " "
            + suspect.crash().map(Container.Exit::message).orElse("");
    if (FORMAT.matcher(error).find() || suspect.saying(FORMAT).findAny().isPresent()) {
      return Optional.of(wrongArchitecture(suspect));
    }
    return asRoot(suspect, error)
        .or(() -> command(suspect, error))
        .or(() -> mountedOverFile(suspect, error))
        .or(() -> hook(suspect))
        .or(() -> inScript(suspect));
  }

  static Cause wrongArchitecture(Suspect suspect) {
    String node = suspect.pod().node();
    String arch =
        suspect.cluster().get(Ref.of(Kinds.NODE, node)).stream()
            .map(it -> " (" + Json.text(it.status().at("/nodeInfo/architecture")) + ")")
            .findFirst()
            .orElse("");
    return suspect.cause(
        "image-wrong-architecture",
        "uses image %s, which is not built for the CPU architecture of node %s%s%s."
            .formatted(
                suspect.container().image(),
                node,
                arch,
                suspect.crash().isPresent()
                    ? ", or starts a script that lacks its #! line: \"exec format error\""
                    : ""),
        suspect.edit("Use an image for that platform, or a nodeSelector on kubernetes.io/arch"));
  }

  private static Optional<Cause> asRoot(Suspect suspect, String error) {
    if (!error.contains("non-root") && !error.contains("runAsNonRoot")) {
      return Optional.empty();
    }
    Matcher named = NAMED_USER.matcher(error);
    String clash = "sets no runAsUser, and its image runs as root (user 0)";
    if (named.find()) {
      clash = "sets no runAsUser, and its image's user " + named.group(1) + " is not numeric";
    } else if (suspect.security("runAsUser").isNumber()) {
      clash = "has runAsUser 0, which is root";
    }
    return Optional.of(
        suspect.cause(
            "runs-as-root",
            "has securityContext.runAsNonRoot: true but %s, so the kubelet refuses to start it."
                .formatted(clash),
            suspect.edit("Set securityContext.runAsUser to a number other than 0, such as 65532")));
  }

  private static Optional<Cause> command(Suspect suspect, String error) {
    Matcher exec = EXEC.matcher(error);
    if (!exec.find()) {
      return Optional.empty();
    }
    String program = exec.group(exec.group(1) == null ? 2 : 1);
    if (error.contains("permission denied")) {
      return Optional.of(notExecutable(suspect, program));
    }
    String why = "does not exist in image " + suspect.container().image();
    String fix = "Set `command` to a program that the image has";
    Optional<Mount> cover = Mount.holding(suspect, program);
    if (program.startsWith("-")) {
      why = "is a flag: `command` replaces the image's entrypoint, and `args` its default command";
      fix = "Put the program in `command`, and its flags in `args`";
    } else if (program.contains(" ")) {
      why = "is not found, since the whole string is taken as the name of one executable";
      fix = "Give each word of `command` as an item of its own, or run it with `sh -c`";
    } else if (cover.isPresent()) {
      why =
          "is not found: %s is mounted at %s and hides what the image has there"
              .formatted(cover.get(), cover.get().path());
      fix = "Correct `command`, change the mountPath, or mount single files with subPath";
    }
    return Optional.of(
        suspect.cause(
            "command-not-found",
            "cannot start: its command %s %s.".formatted(Prose.quote(program), why),
            suspect.edit(fix)));
  }

  private static Cause notExecutable(Suspect suspect, String program) {
    Optional<Mount> mount = Mount.holding(suspect, program).filter(it -> !it.sources().isEmpty());
    return suspect.cause(
        "command-not-executable",
        "runs the command %s, which is not executable (permission denied)%s."
            .formatted(
                program,
                mount
                    .map(it -> ": the defaultMode of " + it + " lacks the execute bit")
                    .orElse("")),
        suspect.edit(
            mount.isPresent()
                ? "Set the volume's defaultMode to 0755"
                : "Make the file executable in the image, or run it through its interpreter"));
  }

  private static Optional<Cause> mountedOverFile(Suspect suspect, String error) {
    return Mount.of(suspect).stream()
        .filter(mount -> error.contains("not a directory") && error.contains(mount.path() + "\""))
        .findFirst()
        .map(
            mount ->
                FileAccess.wrongSubPath(suspect, mount)
                    .orElseGet(
                        () ->
                            suspect.cause(
                                "mount-over-file",
                                "mounts %s at %s, but one is a directory and the other a file."
                                    .formatted(mount, mount.path()),
                                suspect.edit("Mount a single file by naming it in subPath"))));
  }

  private static Optional<Cause> hook(Suspect suspect) {
    JsonNode hook = suspect.spec().at("/lifecycle/postStart");
    Instant started = suspect.crash().map(Container.Exit::started).orElse(Instant.EPOCH);
    return suspect
        .latest("FailedPostStartHook")
        .filter(_ -> hook.isObject() && suspect.crash().isPresent())
        .filter(event -> event.count() > 1 || !event.last().isBefore(started))
        .map(
            event ->
                suspect
                    .cause(
                        "post-start-hook-fails",
                        "has a lifecycle.postStart hook that fails, so the kubelet kills it after each start. The hook is %s."
                            .formatted(
                                Prose.quote(
                                    hook.has("exec")
                                        ? String.join(" ", Json.strings(hook.at("/exec/command")))
                                        : hook.toString())),
                        suspect.edit(
                            "Mend or remove the hook, which runs without waiting for the program"))
                    .withEvidence(List.of(event.message())));
  }

  /** A shell reports these with exit codes of their own. */
  private static Optional<Cause> inScript(Suspect suspect) {
    long code = suspect.crash().map(Container.Exit::code).orElse(0L);
    for (String line : suspect.lastLines()) {
      Matcher lacks = SHELL_LACKS.matcher(line);
      if ((code == CANNOT_EXECUTE || code == NOT_FOUND) && lacks.find()) {
        return code == CANNOT_EXECUTE
            ? Optional.of(notExecutable(suspect, lacks.group(1)))
            : FileAccess.missing(suspect, line)
                .or(() -> Optional.of(lacking(suspect, line, lacks.group(1))));
      }
      if (NO_INTERPRETER.matcher(line).find()) {
        return Optional.of(
            suspect.logged(
                "command-not-found",
                line,
                "starts a command whose interpreter or loader does not exist in the image.",
                "Check the script's #! line and that it has no Windows line endings (CRLF), or"
                    + " build the program for the image's C library."));
      }
    }
    return Optional.empty();
  }

  private static Cause lacking(Suspect suspect, String line, String program) {
    return suspect.logged(
        "command-not-found",
        line,
        "runs the command %s, which does not exist in image %s (exit code 127)."
            .formatted(program, suspect.container().image()),
        suspect.edit("Correct the command, or use an image that has it"));
  }
}
