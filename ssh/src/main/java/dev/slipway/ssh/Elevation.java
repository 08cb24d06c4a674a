package dev.slipway.ssh;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Secret;
import java.time.Duration;
import java.util.List;

/** How a login becomes root's bash, and what to tell the user when it does not. */
record Elevation(String host, String user, Secret password, Duration timeout) {
  static final String ROOT = "root";
  static final String PROMPT = "password";

  /**
   * Any login shell, csh and fish too, passes this on unchanged: the quoted parts have no quote,
   * backslash, exclamation mark or line break. Marks are put together on the host, so that a shell
   * or sudo that repeats the command line does not seem to have printed one. Under sshd, bash would
   * read .bashrc again but for --norc.
   */
  String commandLine(String mark) {
    // Without a password sudo must not ask: an unanswered prompt counts towards a lock-out.
    return """
      exec /bin/sh -c 'command -v bash >/dev/null || { echo "$0:no-bash;" >&2; exit; }; \
      [ "$(id -u)" = 0 ] && exec bash --norc -c "$1" "$0"; \
      command -v sudo >/dev/null || { echo "$0:no-sudo;" >&2; exit; }; \
      LC_ALL=C exec sudo %s -H -- bash --norc -c "$1" "$0"' %s \
      '[ "$(id -u)" = 0 ] && echo "$0:root;" && read -r -d "" worker && eval "$worker"'\
      """
        .formatted(password.isSet() ? "-S -p \"$0:password;\"" : "-n", mark);
  }

  /** Explains a word, other than a first prompt, that came in place of root's shell. */
  Failure stoppedAt(String word) {
    return new Failure(
        switch (word) {
          case PROMPT ->
              Finding.error(
                  "sudo-password-wrong",
                  host,
                  "sudo on %s does not accept the password of %s.".formatted(host, user),
                  "Correct the host's password.");
          case "no-bash" ->
              Finding.error(
                  "bash-missing",
                  host,
                  "%s has no bash on the PATH of %s.".formatted(host, user),
                  "Install bash on the host.");
          default ->
              Finding.error(
                  "sudo-missing",
                  host,
                  "%s is not root on %s, and the host has no sudo.".formatted(user, host),
                  "Install sudo and allow %s to use it, or log in as root.".formatted(user));
        });
  }

  /** Explains a command that ended with this output, after a password was or was not asked for. */
  Failure ended(String output, boolean asked) {
    if (asked && output.contains("incorrect password")) {
      return stoppedAt(PROMPT);
    }
    return new Failure(diagnose(output).withEvidence(evidence(output)));
  }

  private Finding diagnose(String output) {
    if (output.contains("must have a tty")) {
      return Finding.error(
          "sudo-needs-tty",
          host,
          "sudo on %s works only on a terminal, since requiretty is set.".formatted(host),
          "Add \"Defaults:%s !requiretty\" with visudo, or log in as root.".formatted(user));
    }
    if (output.contains("password is required") || output.contains("authentication is required")) {
      return Finding.error(
          "sudo-password-needed",
          host,
          "sudo on %s wants the password of %s, and none is given.".formatted(host, user),
          "Set the host's password, or give %s NOPASSWD in sudoers.".formatted(user));
    }
    if (output.contains("sudo") || output.contains("not allowed to")) {
      return Finding.error(
          "sudo-refused",
          host,
          "sudo on %s does not let %s run bash as root.".formatted(host, user),
          "Add \"%s ALL=(ALL) ALL\" with visudo, or log in as root.".formatted(user));
    }
    return Finding.error(
        "shell-unusable",
        host,
        "%s can log in to %s, but the session ends before a command runs.".formatted(user, host),
        "Check the account for an expired password, a shell such as nologin, or a forced command.");
  }

  Failure timedOut(String output) {
    return new Failure(
        Finding.error(
                "shell-unusable",
                host,
                "%s got no root shell on %s within %s s."
                    .formatted(user, host, timeout.toSeconds()),
                "Look for a login script that waits for input, or a sudo that waits for DNS to"
                    + " resolve the host's own name. If the host is just slow, raise its timeout.")
            .withEvidence(evidence(output)));
  }

  private List<String> evidence(String output) {
    String safe = password.isSet() ? output.replace(password.reveal(), "<hidden>") : output;
    List<String> lines = safe.lines().filter(line -> !line.isBlank()).toList();
    return lines.subList(Math.max(0, lines.size() - 5), lines.size());
  }
}
