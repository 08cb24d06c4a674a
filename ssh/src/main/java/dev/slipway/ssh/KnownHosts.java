package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's known_hosts files, which are only read. */
final class KnownHosts {
  record Entry(HostKey key, boolean revoked, Path file) {}

  private static final Logger LOG = LoggerFactory.getLogger(KnownHosts.class);

  private KnownHosts() {}

  static String nameOf(Route route) {
    String address = route.address().toLowerCase(Locale.ROOT);
    return route.port() == 22 ? address : "[" + address + "]:" + route.port();
  }

  static List<Entry> about(Route route) {
    String name = nameOf(route);
    List<Entry> entries = new ArrayList<>();
    for (Path file : route.knownHostsFiles()) {
      try {
        for (String line : Files.readAllLines(file, ISO_8859_1)) {
          parse(line, name, file).ifPresent(entries::add);
        }
      } catch (NoSuchFileException _) {
        LOG.debug("There is no {}", file);
      } catch (IOException e) {
        throw new Failure(
            Finding.error(
                "ssh-config-invalid",
                file.toString(),
                "%s cannot be read to check the key of %s: %s."
                    .formatted(file, name, Reasons.of(e)),
                "Correct the file or its permissions."),
            e);
      }
    }
    return entries;
  }

  /** Like OpenSSH, this passes over a line that it cannot read. */
  private static Optional<Entry> parse(String line, String name, Path file) {
    String[] words = line.strip().split("\\s+");
    boolean revoked = words[0].equals("@revoked");
    int at = revoked ? 1 : 0;
    try {
      return words.length >= at + 3 && names(words[at], name)
          ? Optional.of(new Entry(new HostKey(words[at + 1], words[at + 2]), revoked, file))
          : Optional.empty();
    } catch (IllegalArgumentException | GeneralSecurityException _) {
      return Optional.empty();
    }
  }

  private static boolean names(String hosts, String name) throws GeneralSecurityException {
    String[] hashed = hosts.split("\\|");
    if (hosts.startsWith("|1|") && hashed.length == 4) {
      Mac mac = Mac.getInstance("HmacSHA1");
      mac.init(new SecretKeySpec(Base64.getDecoder().decode(hashed[2]), "HmacSHA1"));
      return Arrays.equals(
          mac.doFinal(name.getBytes(UTF_8)), Base64.getDecoder().decode(hashed[3]));
    }
    return !hosts.startsWith("#") && Wildcards.match(List.of(hosts.split(",")), name);
  }
}
