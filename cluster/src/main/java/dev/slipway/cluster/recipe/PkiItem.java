package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a node the CAs and keys that its roles need, and no others. */
final class PkiItem {
  private static final String FOLDER = "/etc/kubernetes/pki/";

  private PkiItem() {}

  static Item of(ClusterSpec spec, Node node, Trust trust) {
    boolean controlPlane = node.has(Role.CONTROL_PLANE);
    Etcd.Type etcd = spec.etcd().type();
    // The cluster's own certificate comes first: from then on, the host is known to be ours.
    List<NodeFile> authorities = new ArrayList<>(List.of(open("ca.crt", trust.authorityPem())));
    List<NodeFile> others = new ArrayList<>();
    if (controlPlane) {
      Pki pki = keys(trust);
      authorities.add(open("front-proxy-ca.crt", pki.frontProxy().certificatePem()));
      others.add(secret("ca.key", pki.kubernetes().keyPem()));
      others.add(secret("front-proxy-ca.key", pki.frontProxy().keyPem()));
      others.add(secret("sa.key", pki.serviceAccountKey()));
      others.add(open("sa.pub", pki.serviceAccountPublicKey()));
      others.addAll(external(spec.etcd().external()));
    }
    if (controlPlane
        ? etcd != Etcd.Type.EXTERNAL
        : etcd == Etcd.Type.SERVICE && node.has(Role.ETCD)) {
      authorities.add(open("etcd/ca.crt", keys(trust).etcd().certificatePem()));
      others.add(secret("etcd/ca.key", keys(trust).etcd().keyPem()));
    }
    List<NodeFile> files = Stream.concat(authorities.stream(), others.stream()).toList();
    List<String> action = new ArrayList<>(List.of(Sh.resource("pki.sh")));
    authorities.forEach(
        file -> action.add("keep_authority " + Sh.words(List.of(file.path(), file.content()))));
    if (controlPlane) {
      action.add(
          "share_with_pods /etc/kubernetes"
              + (etcd == Etcd.Type.STACKED ? " " + Sh.quote(spec.etcd().dataDir()) : ""));
    }
    action.add(Items.write(files));
    return Item.of(
        BaseItems.PKI,
        "Install the cluster's certificate authorities",
        Items.probe(files),
        String.join("\n", action));
  }

  private static List<NodeFile> external(Etcd.@Nullable External etcd) {
    return etcd == null
        ? List.of()
        : Stream.of(
                open("etcd/external-ca.crt", etcd.authorityPem()),
                open("etcd/external-client.crt", etcd.certificatePem()),
                secret("etcd/external-client.key", etcd.keyPem().reveal()))
            .filter(file -> !file.content().isEmpty())
            .toList();
  }

  private static Pki keys(Trust trust) {
    return trust
        .keys()
        .orElseThrow(
            () -> new IllegalArgumentException("a control plane or etcd host needs the keys"));
  }

  private static NodeFile open(String name, String pem) {
    return NodeFile.plain(FOLDER + name, pem);
  }

  private static NodeFile secret(String name, String pem) {
    return NodeFile.secret(FOLDER + name, pem);
  }
}
