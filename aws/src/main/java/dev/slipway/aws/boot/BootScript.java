package dev.slipway.aws.boot;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.NodeSetup;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.recipe.Admission;
import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.NodeFile;
import dev.slipway.cluster.recipe.NodeScripts;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.recipe.Trust;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.text.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Renders one group's boot file. */
final class BootScript {
  static final String NETWORKD = "networkd";
  private static final String TOKEN = "join-token";

  private BootScript() {}

  static BootFile of(AwsCluster cluster, InstanceGroup group, Surroundings around) {
    NodeSettings settings = new NodeSettings(cluster, group, around);
    Blueprint blueprint = settings.blueprint();
    Node node = settings.node();
    Trust trust = Trust.of(around.pki(), node);
    Facets facets = Facets.of(blueprint, group, around);
    List<Item> items = new ArrayList<>(List.of(networkd()));
    items.addAll(files(group.node().files()));
    if (cluster.iam().allowContainerRegistry()) {
      items.add(EcrLogin.item(blueprint.spec().kubernetes().version()));
    }
    StringJoiner script =
        new StringJoiner("\n", "", "\n")
            .add(NodeScripts.preamble())
            .add(Scripts.named("instance.sh", "steps.sh"))
            .add("know_thyself")
            // With its login, which the user data may not hold.
            .add(Scripts.set("PROXY", UserData.proxy(group)));
    if (group.role() == GroupRole.CONTROL_PLANE) {
      ControlPlaneSteps steps =
          new ControlPlaneSteps(
              cluster,
              cluster.memberOf(group).orElseThrow(),
              blueprint,
              node,
              around.store().prefix());
      facets.show("the snapshots' retention in days", cluster.backupRetentionDays());
      script.add(steps.functions());
      items.addAll(steps.around(Recipe.of(blueprint, node, trust, new Admission.Own()).items()));
    } else {
      script
          .add(Scripts.set("JOIN", around.store().prefix() + cluster.layout().join()))
          .add(Scripts.named("join.sh"))
          .add("spread_over_members " + cluster.etcdMembers().size());
      items.addAll(
          joining(
              Recipe.of(
                      blueprint,
                      node,
                      trust,
                      new Admission.Token(new Secret(Sh.placeholder("JOIN_TOKEN"))))
                  .items()));
    }
    for (Item item : Recipe.inOrder(items).items()) {
      script
          .add("step() {")
          .add(NodeScripts.step(item, first(item, around.mirror())))
          .add("}")
          .add("run_step " + Sh.words(List.of(item.id(), item.description())));
    }
    return BootFile.of(
        cluster.layout().boot(group.role()),
        settings.labels(),
        facets,
        script.add("finish").toString());
  }

  /** The token is fetched last of all, since it is short-lived and may be long in coming. */
  private static List<Item> joining(List<Item> recipe) {
    List<Item> items = new ArrayList<>();
    for (Item item : recipe) {
      items.add(
          item.id().equals(Recipe.CREDENTIAL)
              ? item.given("JOIN_TOKEN=$(held_token)").after(TOKEN)
              : item);
    }
    items.add(Item.of(TOKEN, "Fetch the join token", "has_token", "fetch_token"));
    return items;
  }

  /**
   * Each time that it configures a link, it would drop the routes of etcd's interface and of the
   * network plugin.
   */
  private static Item networkd() {
    NodeFile settings =
        NodeFile.plain(
            "/etc/systemd/networkd.conf.d/slipway.conf",
            "[Network]\nManageForeignRoutes=no\nManageForeignRoutingPolicyRules=no\n");
    return Item.of(
        NETWORKD,
        "Keep systemd-networkd from the routes of others",
        settings.probe(),
        Sh.lines(
            settings.write(),
            "! systemctl --quiet is-active systemd-networkd || systemctl restart systemd-networkd"));
  }

  /** Written once, since a file may be one that something else goes on to change. */
  private static List<Item> files(List<NodeSetup.File> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    NodeFile note = NodeFile.plain("/var/lib/slipway/files-written", "version 1\n");
    String writes =
        files.stream()
            .map(
                file ->
                    "file_from_base64 "
                        + Sh.words(List.of(file.path(), file.mode(), file.base64())))
            .collect(Collectors.joining("\n"));
    return List.of(
        Item.of("files", "Write the file assets", note.probe(), Sh.lines(writes, note.write())));
  }

  /** The node reads the checksums, so that a plan needs no answer from any maker. */
  private static String first(Item item, Secret mirror) {
    StringJoiner commands = new StringJoiner("\n").add("announce");
    for (Artifact file : item.downloads()) {
      commands.add(
          "fetch "
              + Sh.words(
                  List.of(
                      file.fileName(), at(mirror, file.url()), at(mirror, file.checksumUrl()))));
    }
    return commands.toString();
  }

  private static String at(Secret mirror, String url) {
    return mirror.isSet()
        ? mirror.reveal().strip().replaceFirst("/*$", "/") + url.substring("https://".length())
        : url;
  }
}
