package dev.slipway.hosting.keys;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.fleet.gateway.Gateway;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.local.Leaf;
import dev.slipway.local.Pki;
import java.net.InetAddress;
import java.security.cert.CertificateParsingException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the hub's pods show each other, as the files of one Secret. */
public record Certificates(HubKeys keys, String namespace) {
  public static final String APISERVER = Leaf.APISERVER.stem() + ".pem";
  public static final String GATEWAY = "gateway.pem";
  public static final String CONTROLLERS = "controllers";

  private record Wanted(String stem, Pki.Authority signer, Subject subject) {
    String file() {
      return stem + ".pem";
    }
  }

  /**
   * All files, with those made anew that are absent, damaged, due by then, or lack a name. The API
   * server never loses a name, since a member may be using it.
   *
   * @param names that users and members may know the API server by
   */
  public SortedMap<String, String> renewed(
      Map<String, String> stored, Collection<String> names, Instant due) {
    SortedMap<String, String> files = new TreeMap<>();
    Set<String> all = new TreeSet<>(names);
    all.addAll(namesIn(stored.getOrDefault(APISERVER, "")));
    for (Wanted wanted : wanted(all)) {
      CertificateAuthority signer = keys.authority(wanted.signer);
      String text = stored.getOrDefault(wanted.file(), "");
      Identity leaf =
          Pki.parse(text)
              .filter(it -> signer.vouchesFor(it, due))
              .filter(
                  _ ->
                      namesIn(text)
                          .containsAll(
                              wanted.subject.hosts().stream()
                                  .map(Certificates::canonical)
                                  .toList()))
              .orElseGet(() -> signer.issue(wanted.subject, Pki.LIFETIME));
      files.put(wanted.file(), leaf.certificatePem() + leaf.keyPem());
      if (Set.of(CONTROLLERS, Leaf.CONTROLLER_MANAGER.stem()).contains(wanted.stem)) {
        Endpoint hub =
            Endpoint.of(
                "https://" + Part.APISERVER.host(namespace) + ":" + Part.APISERVER.port(),
                keys.authorityPem(),
                Credentials.certificate(leaf));
        files.put(wanted.stem + ".kubeconfig", Kubeconfig.render("hub", hub));
      }
    }
    return files;
  }

  /** When the first of them ends. */
  public static Instant expiry(Map<String, String> files) {
    return files.values().stream()
        .flatMap(text -> Pki.parse(text).stream())
        .map(Certificates::endOf)
        .min(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  /** A damaged one is as good as long expired. */
  private static Instant endOf(Identity leaf) {
    try {
      return leaf.certificate().getNotAfter().toInstant();
    } catch (IllegalArgumentException _) {
      return Instant.EPOCH;
    }
  }

  private List<Wanted> wanted(Set<String> names) {
    return List.of(
        of(
            Leaf.APISERVER,
            Stream.concat(Stream.of(Part.APISERVER.host(namespace)), names.stream())),
        of(Leaf.ETCD, Stream.of("*." + Part.ETCD.host(namespace))),
        of(Leaf.ETCD_CLIENT, Stream.empty()),
        of(Leaf.FRONT_PROXY_CLIENT, Stream.empty()),
        of(Leaf.CONTROLLER_MANAGER, Stream.empty()),
        new Wanted(
            CONTROLLERS,
            Pki.Authority.CLUSTER,
            Subject.client("slipway-controllers", "system:masters")),
        new Wanted(
            "gateway",
            Pki.Authority.CLUSTER,
            Subject.server("slipway-gateway", List.of(Gateway.NAME))));
  }

  private static Wanted of(Leaf leaf, Stream<String> more) {
    Subject local = leaf.subject();
    return new Wanted(
        leaf.stem(),
        leaf.signer(),
        new Subject(
            local.name(),
            local.organizations(),
            Stream.concat(local.hosts().stream(), more)
                .map(Certificates::canonical)
                .distinct()
                .toList()));
  }

  private static List<String> namesIn(String file) {
    try {
      Optional<Identity> leaf = Pki.parse(file);
      Collection<List<?>> names =
          leaf.isEmpty() ? null : leaf.get().certificate().getSubjectAlternativeNames();
      return names == null
          ? List.of()
          : names.stream().map(name -> canonical(String.valueOf(name.get(1)))).toList();
    } catch (CertificateParsingException | IllegalArgumentException _) {
      return List.of();
    }
  }

  /** An IPv6 address has many spellings. */
  private static String canonical(String name) {
    return name.contains(":")
        ? InetAddress.ofLiteral(name).getHostAddress()
        : name.toLowerCase(Locale.ROOT);
  }
}
