package dev.slipway.fleet.register;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.way.Settings;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.ClusterInfo;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The hub as a newcomer knows it: by an address, and the hash of its CA. */
public record HubAddress(String url) {
  private static final Settings SETTINGS =
      new Settings(
          "the hub's address",
          "--discovery-token-ca-cert-hash",
          "Get a new token with `slipway fleet token create`.",
          false);

  /** From {@code HOST:PORT} or an https URL. Throws a {@link Failure} for anything else. */
  public static HubAddress parse(String text) {
    String url = text.contains("://") ? text : "https://" + text;
    try {
      URI parts = new URI(url);
      if ("https".equals(parts.getScheme())
          && parts.getHost() != null
          && parts.getUserInfo() == null
          && parts.getQuery() == null
          && parts.getFragment() == null
          && parts.getPort() != 0
          && parts.getPort() <= 65_535) {
        return new HubAddress(url.replaceFirst("/+$", ""));
      }
    } catch (URISyntaxException _) {
      // As any other that is not an address.
    }
    throw new Failure(
        Finding.error(
            "hub-address-invalid",
            "hub",
            Prose.quote(text.replaceFirst("[^/]*@", "")) + " is not an address of a hub.",
            "Write HOST:PORT or https://HOST:PORT, with no login in it."));
  }

  /** Throws a {@link Failure} unless each is in kubeadm's spelling. */
  public static List<String> checkedHashes(List<String> hashes) {
    List<String> lower = hashes.stream().map(hash -> hash.toLowerCase(Locale.ROOT)).toList();
    if (!lower.stream().allMatch(hash -> hash.matches("sha256:[0-9a-f]{64}"))) {
      throw new Failure(
          Finding.error(
              "hub-ca-hash-invalid",
              "--discovery-token-ca-cert-hash",
              "A CA's hash is sha256: and 64 hexadecimal digits.",
              "Copy all of it from `slipway fleet token create --print-register-command`."));
    }
    return lower;
  }

  public String host() {
    return URI.create(url).getHost().replaceAll("[\\[\\]]", "");
  }

  /**
   * The published CAs that have one of the hashes. The server is not trusted yet, so it is shown no
   * credential.
   */
  String authority(List<String> hashes, Way way) {
    Endpoint unverified = new Endpoint(url, "", Credentials.token(""), true, "", "", Map.of());
    try (KubeClient stranger = new KubeClient(unverified, way.network())) {
      ClusterInfo info =
          ClusterInfo.read(stranger).orElseThrow(() -> new Failure(closed("it has none")));
      String pinned =
          Pem.certificates(info.authorityPem()).stream()
              .filter(ca -> hashes.contains(ClusterInfo.hashOf(ca)))
              .map(HubAddress::pemOf)
              .collect(Collectors.joining());
      if (pinned.isEmpty()) {
        throw new Failure(
            Finding.error(
                "hub-ca-mismatch",
                url,
                "The server at "
                    + url
                    + " has another CA than the hash names, so it was not shown the token. It may be the cluster that hosts the hub, or another hub.",
                "Use the address and the hash that `slipway fleet token create --print-register-command` prints."));
      }
      return pinned;
    } catch (ApiException e) {
      throw new Failure(e.unreachable() ? unusable(unverified, e, way) : closed(e.getMessage()), e);
    }
  }

  /** In the words of the step of the way that fails, if one does. */
  Finding unusable(Endpoint endpoint, ApiException failure, Way way) {
    return way.walk(endpoint).causes(SETTINGS).stream()
        .map(cause -> cause.finding())
        .filter(Finding::isError)
        .findFirst()
        .map(
            step ->
                Finding.error("hub-unreachable", url, step.message(), step.fix())
                    .withEvidence(step.evidence()))
        .orElse(
            Finding.error(
                "hub-failing",
                url,
                "The hub cannot be used: " + failure.getMessage() + ".",
                "Check the hub with `slipway doctor`, and run the command again."));
  }

  private Finding closed(String why) {
    return Finding.error(
        "not-a-hub",
        url,
        "The server at %s shows newcomers no %s: %s. It is no hub, or has never made a token."
            .formatted(url, ClusterInfo.KEY, why),
        "Run `slipway fleet token create --print-register-command` on the hub, and use the address that it prints.");
  }

  private static String pemOf(X509Certificate certificate) {
    try {
      return Pem.write("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException("it was read from this encoding", e);
    }
  }
}
