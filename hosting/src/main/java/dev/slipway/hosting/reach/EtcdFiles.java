package dev.slipway.hosting.reach;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.yaml.Yaml;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the user's PEM files that open an external etcd. */
public final class EtcdFiles {
  private EtcdFiles() {}

  /** By the names that the API server reads. Throws a {@link Failure}. */
  public static Map<String, String> read(Path authority, Path certificate, Path key) {
    return Map.of(
        HostedEtcd.AUTHORITY,
        pem(authority, EtcdFiles::certificates),
        HostedEtcd.CLIENT,
        pem(certificate, EtcdFiles::certificates)
            + pem(key, text -> Pem.write("PRIVATE KEY", Pem.privateKey(text).getEncoded())));
  }

  /** The certificates alone, since their file may hold a key too. */
  private static String certificates(String text) {
    String found =
        Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
            .matcher(text)
            .results()
            .map(block -> block.group() + "\n")
            .collect(Collectors.joining());
    Pem.certificates(found);
    return found;
  }

  private static String pem(Path file, UnaryOperator<String> reader) {
    try {
      return reader.apply(Yaml.text(file));
    } catch (IllegalArgumentException e) {
      throw new Failure(
          Finding.error(
              "etcd-credentials-unusable",
              file.toString(),
              "This file cannot be used: " + e.getMessage() + ".",
              "Name the PEM files that `etcdctl` takes as --cacert, --cert and --key."),
          e);
    }
  }
}
