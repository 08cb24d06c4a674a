package dev.slipway.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.state.Format;
import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What a lock's object says.
 *
 * @param who for people to read
 * @param machine equal for processes that can see each other; "" if that is not known
 * @param nonce unlike that of every other holder
 * @param renewals makes each renewal another text, and so another version
 * @param termMillis how long it may stand unchanged before another takes it
 */
record Holder(String who, String machine, long pid, String nonce, long renewals, long termMillis) {
  static final Format<Holder> FORMAT = Format.of("aws-lock", Holder.class);

  static Holder thisProcess(String purpose, Duration term) {
    long pid = ProcessHandle.current().pid();
    String host = firstLine("/proc/sys/kernel/hostname");
    return new Holder(
        "%s (process %s of user %s%s, since %s)"
            .formatted(
                purpose,
                pid,
                System.getProperty("user.name"),
                host.isEmpty() ? "" : " on " + host,
                Instant.now().truncatedTo(ChronoUnit.SECONDS)),
        thisMachine(),
        pid,
        UUID.randomUUID().toString(),
        0,
        term.toMillis());
  }

  Holder renewed() {
    return new Holder(who, machine, pid, nonce, renewals + 1, termMillis);
  }

  /** Whether it ran beside this process, and certainly runs no more. */
  boolean isDead() {
    return !machine.isEmpty() && machine.equals(thisMachine()) && ProcessHandle.of(pid).isEmpty();
  }

  String text() {
    return new String(FORMAT.encode(this), UTF_8);
  }

  /**
   * A process id means the same only within one boot and one namespace. Users may be hidden too.
   */
  private static String thisMachine() {
    try {
      String boot = firstLine("/proc/sys/kernel/random/boot_id");
      Path namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
      return boot.isEmpty() ? "" : Sha256.of(boot + namespace + System.getProperty("user.name"));
    } catch (IOException _) {
      return "";
    }
  }

  private static String firstLine(String file) {
    try (Stream<String> lines = Files.lines(Path.of(file))) {
      return lines.findFirst().orElse("");
    } catch (IOException | UncheckedIOException _) {
      return "";
    }
  }
}
