package dev.slipway.aws.boot;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.spec.Names;
import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.config.KubeProxy;
import dev.slipway.cluster.recipe.BaseItems;
import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.Items;
import dev.slipway.cluster.recipe.KubeadmFile;
import dev.slipway.cluster.recipe.NodeFile;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.recipe.Service;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;

/** What a control plane adds to the recipe: its member's volume and address, and its services. */
final class ControlPlaneSteps {
  private static final String INTERFACE = "etcd-interface";
  private static final String VOLUME = "etcd-volume";
  private static final String DATA = "etcd-data";
  private static final String QUORUM = "etcd-quorum";
  private static final String API = "api";
  private static final String RECORDS = "kubeadm-records";
  private static final String FUNCTIONS = "/etc/slipway/control-plane.sh";
  private static final String TIMER = "slipway-snapshot.timer";

  /** The recipe takes a member's name and address to be its node's. */
  private static final String AS_MEMBER = "NODE_NAME=$MEMBER_NAME NODE_IP=$MEMBER_IP";

  private static final String STEWARD =
      """
      [Unit]
      Description=Publish the join token, and label new nodes
      After=network-online.target

      [Service]
      ExecStart=/bin/bash -c '. %s && run_steward'
      Environment=HOME=/root
      Restart=always
      RestartSec=5
      """
          .formatted(FUNCTIONS);

  private static final NodeFile[] SNAPSHOT_UNITS = {
    NodeFile.plain(
        "/etc/systemd/system/slipway-snapshot.service",
        """
        [Unit]
        Description=Store a snapshot of etcd

        [Service]
        Type=oneshot
        TimeoutStartSec=14min
        ExecStart=/bin/bash -euo pipefail -c '. %s; take_snapshot'
        """
            .formatted(FUNCTIONS)),
    NodeFile.plain(
        "/etc/systemd/system/" + TIMER,
        """
        [Timer]
        OnActiveSec=2min
        OnCalendar=*:0/15

        [Install]
        WantedBy=timers.target
        """)
  };

  private final AwsCluster cluster;
  private final EtcdMember member;
  private final Blueprint blueprint;
  private final Node node;
  private final String prefix;

  /** The prefix is that of the store in its bucket. */
  ControlPlaneSteps(
      AwsCluster cluster, EtcdMember member, Blueprint blueprint, Node node, String prefix) {
    this.cluster = cluster;
    this.member = member;
    this.blueprint = blueprint;
    this.node = node;
    this.prefix = prefix;
  }

  /** What the items need, after {@code instance.sh}. */
  String functions() {
    Layout layout = cluster.layout();
    String peers =
        NodeSettings.members(cluster).stream()
            .filter(other -> !other.equals(member))
            .map(other -> "\"$" + NodeSettings.variable(cluster, other) + "\"")
            .collect(Collectors.joining(" "));
    String digest = blueprint.spec().kubernetes().disableKubeProxy() ? "" : proxyDigest();
    return Sh.lines(
        Scripts.set("CLUSTER", cluster.name()),
        Scripts.set("OWNER_TAG", Names.OWNER_TAG),
        Scripts.set("GROUP_LABEL", Names.GROUP_TAG),
        Scripts.set("MEMBER_TAG", cluster.names().etcd(member)),
        Scripts.set("MEMBER_NAME", NodeSettings.name(member)),
        "MEMBER_IP=$" + NodeSettings.variable(cluster, member),
        "peers=(" + peers + ")",
        "INITIAL_CLUSTER=" + Sh.bind(new Addresses(blueprint.spec()).etcdInitialCluster()),
        Scripts.set("ETCD_STORE", prefix + layout.etcd()),
        Scripts.set("SNAPSHOTS", prefix + layout.snapshots()),
        Scripts.set("JOIN", prefix + layout.join()),
        Sh.array(
            "BOOT_FOLDERS",
            List.of(
                prefix + layout.boot(GroupRole.NODE),
                prefix + layout.boot(GroupRole.CONTROL_PLANE))),
        "RETENTION_DAYS=" + cluster.backupRetentionDays(),
        Scripts.set("PROXY_DIGEST", digest),
        Scripts.set("PROXY_PATCH", proxyPatch(digest)),
        Scripts.named("attach.sh", "etcd.sh", "snapshots.sh", "steward.sh"));
  }

  List<Item> around(List<Item> recipe) {
    Item certificates = BaseItems.etcdCertificates(blueprint).given(AS_MEMBER);
    List<Item> items = new ArrayList<>(recipe.stream().map(ControlPlaneSteps::amended).toList());
    items.add(certificates);
    items.add(
        Item.of(
                INTERFACE,
                "Attach the etcd member's network interface",
                "interface_holds",
                "attach_interface")
            .after(BootScript.NETWORKD));
    items.add(
        Item.of(
            VOLUME, "Attach the etcd member's volume", "mountpoint -q \"$disk\"", "attach_volume"));
    items.add(
        Item.of(DATA, "Find the etcd member's data", "data_is_ready", "prepare_data")
            .after(INTERFACE, VOLUME, certificates.id(), BaseItems.ETCD_BINARY));
    items.add(
        Item.of(QUORUM, "Wait for etcd's quorum", "[[ -e $serves ]]", "await_quorum")
            .after(BaseItems.ETCD));
    items.add(
        Item.of(API, "Wait for the API server", "api_is_ready", "await_api")
            .after(Recipe.KUBELET, BaseItems.KUBECTL));
    items.add(
        Item.of(
                RECORDS,
                "Store kubeadm's configuration and roles",
                "[[ -e $notes/records-stored ]]",
                "store_records")
            .after(API, Recipe.CONTROLLERS));
    Service steward =
        new Service(
            "slipway-steward",
            STEWARD,
            List.of(
                NodeFile.plain(
                    FUNCTIONS, Sh.lines(Sh.library(), Scripts.named("instance.sh"), functions()))),
            "");
    Item publishing =
        Item.of(
                "steward",
                "Publish a join token",
                steward.probe(),
                Sh.lines("publish_token", steward.start("")))
            .after(RECORDS);
    items.add(publishing);
    items.add(snapshots().after(publishing.id()));
    return items;
  }

  private static Item amended(Item item) {
    return switch (item.id()) {
      case BaseItems.ETCD -> item.given(AS_MEMBER).after(DATA);
      case BaseItems.CERT_RENEWAL -> item.given(AS_MEMBER);
      case Recipe.CONTROL_PLANE -> item.after(QUORUM);
      case Recipe.CONTROLLERS -> item.after(API);
      default -> item;
    };
  }

  private static Item snapshots() {
    Item units = Items.files("snapshots", "Store snapshots of etcd on a timer", SNAPSHOT_UNITS);
    return Item.of(
        units.id(),
        units.description(),
        Sh.all(units.probe(), "systemctl --quiet is-active " + TIMER),
        Sh.lines(
            units.action(),
            "enable_unit " + TIMER + " timers.target",
            "systemctl restart " + TIMER));
  }

  private String proxyDigest() {
    return Sha256.of(
        KubeadmFile.of(blueprint, node).part("KubeProxyConfiguration")
            + new Images(blueprint).repository()
            + blueprint.spec().kubernetes().version()
            + KubeProxy.flags(blueprint));
  }

  /** Its pods read their configuration only when they start, so their template changes with it. */
  private String proxyPatch(String digest) {
    ArrayNode patch = Json.array();
    for (String flag : KubeProxy.flags(blueprint)) {
      patch
          .addObject()
          .put("op", "add")
          .put("path", "/spec/template/spec/containers/0/command/-")
          .put("value", flag);
    }
    for (String path : List.of("/spec/template/metadata/annotations", "/metadata/annotations")) {
      patch
          .addObject()
          .put("op", "add")
          .put("path", path)
          .putObject("value")
          .put("slipway.dev/digest", digest);
    }
    return patch.toString();
  }
}
