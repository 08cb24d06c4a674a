package dev.slipway.core.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.pki.Tls;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;

/** The CAs to trust for servers that come with none of their own. */
public final class Authorities {
  /** Where Debian, Red Hat, SUSE, and Alpine or macOS keep theirs, with those an admin added. */
  private static final List<Path> SYSTEM_BUNDLES =
      Stream.of(
              "/etc/ssl/certs/ca-certificates.crt",
              "/etc/pki/tls/certs/ca-bundle.crt",
              "/etc/ssl/ca-bundle.pem",
              "/etc/ssl/cert.pem")
          .map(Path::of)
          .toList();

  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");
  private static final int LARGEST_FILE = 8 << 20;

  private Authorities() {}

  /**
   * Trusts the runtime's CAs, the system's, and those in {@code SSL_CERT_FILE} and {@code
   * SSL_CERT_DIR}.
   *
   * @throws Failure if one of the variables is unusable
   */
  public static X509TrustManager trusted(Map<String, String> environment) {
    Set<X509Certificate> all = new LinkedHashSet<>(List.of(Tls.trusting("").getAcceptedIssuers()));
    SYSTEM_BUNDLES.stream()
        .filter(Files::isReadable)
        .findFirst()
        .map(Authorities::in)
        .ifPresent(all::addAll);
    String file = environment.getOrDefault("SSL_CERT_FILE", "");
    if (!file.isEmpty()) {
      List<X509Certificate> found = in(Path.of(file));
      if (found.isEmpty()) {
        throw unusable("SSL_CERT_FILE", file, "a readable file of PEM certificates");
      }
      all.addAll(found);
    }
    for (String folder : environment.getOrDefault("SSL_CERT_DIR", "").split(File.pathSeparator)) {
      if (!folder.isEmpty()) {
        all.addAll(inFolder(folder));
      }
    }
    return Tls.trusting(all);
  }

  private static List<X509Certificate> inFolder(String folder) {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files.filter(Files::isRegularFile).flatMap(file -> in(file).stream()).toList();
    } catch (IOException _) {
      throw unusable("SSL_CERT_DIR", folder, "a readable folder");
    }
  }

  /** What can be read of a file. One odd certificate must not spoil a whole bundle. */
  private static List<X509Certificate> in(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return BLOCK
          .matcher(new String(in.readNBytes(LARGEST_FILE), UTF_8))
          .results()
          .flatMap(block -> parsed(block.group()))
          .toList();
    } catch (IOException _) {
      return List.of();
    }
  }

  private static Stream<X509Certificate> parsed(String block) {
    try {
      return Pem.certificates(block).stream();
    } catch (IllegalArgumentException _) {
      return Stream.empty();
    }
  }

  private static Failure unusable(String variable, String path, String expected) {
    return new Failure(
        Finding.error(
            "ca-unreadable",
            variable,
            "%s names %s, which is not %s.".formatted(variable, path, expected),
            "Correct the variable, or unset it."));
  }
}
