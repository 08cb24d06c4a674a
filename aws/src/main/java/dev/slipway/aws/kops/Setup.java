package dev.slipway.aws.kops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.NodeSetup;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.core.text.Resources;
import dev.slipway.core.yaml.Field;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads what is done to a group's instances beside Kubernetes. The group's own wins over the
 * cluster's.
 */
final class Setup {
  private static final String PATH = "(/(?!\\.\\.?(/|$))[\\w.@+=:,-]{1,255}){1,30}";

  private final Field cluster;
  private final Field group;
  private final GroupRole role;

  Setup(Field cluster, Field group, GroupRole role) {
    this.cluster = cluster;
    this.group = group;
    this.role = role;
    if (role == GroupRole.BASTION) {
      Stream.of(
              "hooks",
              "fileAssets",
              "packages",
              "sysctlParameters",
              "volumeMounts",
              "kubelet",
              "containerd",
              "taints")
          .map(group::get)
          .filter(Field::isSet)
          .forEach(field -> Unbuilt.warn(field, "a bastion runs only its additionalUserData"));
    }
  }

  HostSetup host() {
    List<String> packages =
        both("packages").stream()
            .map(
                item ->
                    Forms.matching(item, "\\w[\\w.+:=~-]{0,200}", "a package's name", "nfs-common"))
            .distinct()
            .toList();
    List<HostSetup.Script> scripts =
        new ArrayList<>(group.get("volumeMounts").items().stream().map(Setup::mount).toList());
    scripts.addAll(kernelParameters());
    scripts.addAll(Hooks.read(group.get("hooks"), cluster.get("hooks"), this::isForRole));
    return new HostSetup(false, "", List.of(), packages, packages, List.copyOf(scripts));
  }

  List<NodeSetup.File> files() {
    Map<String, NodeSetup.File> files = new TreeMap<>();
    for (Field asset : both("fileAssets")) {
      NodeSetup.File file = file(asset);
      if (isForRole(asset)) {
        files.put(file.path(), file);
      }
    }
    return List.copyOf(files.values());
  }

  List<NodeSetup.Part> userData() {
    return group.get("additionalUserData").items().stream()
        .map(
            part ->
                new NodeSetup.Part(
                    Forms.matching(
                        Forms.required(part.get("name"), "setup.sh"),
                        "[\\w.-]{1,100}",
                        "a file's name",
                        "setup.sh"),
                    Forms.required(part.get("type"), "text/x-shellscript")
                        .choice(
                            "text/x-shellscript",
                            "text/x-shellscript",
                            "text/cloud-config",
                            "text/cloud-boothook",
                            "text/cloud-config-archive",
                            "text/x-include-url",
                            "text/x-include-once-url",
                            "text/part-handler",
                            "text/upstart-job"),
                    Forms.required(part.get("content"), "'echo hello'").block()))
        .toList();
  }

  static String device(Field field) {
    return Forms.matching(
        Forms.required(field, "/dev/xvdd"), "/dev/[\\w/.:-]{1,200}", "a device", "/dev/xvdd");
  }

  private List<Field> both(String key) {
    return Stream.of(cluster, group).flatMap(spec -> spec.get(key).items().stream()).toList();
  }

  private boolean isForRole(Field item) {
    List<GroupRole> roles =
        item.get("roles").items().stream()
            .filter(each -> !each.typed().equalsIgnoreCase("APIServer"))
            .map(GroupReader::role)
            .toList();
    if (item.get("roles").items().isEmpty()) {
      return true;
    }
    if (roles.stream().allMatch(GroupRole.BASTION::equals)) {
      Unbuilt.warn(item, "it is for neither control planes nor workers");
    }
    return roles.contains(role);
  }

  private static NodeSetup.File file(Field asset) {
    Field name = asset.get("name");
    String path =
        asset.get("path").isSet()
            ? Forms.matching(
                asset.get("path"), PATH, "a file's absolute path", "/srv/kubernetes/audit.yaml")
            : "/srv/kubernetes/assets/"
                + Forms.matching(
                    Forms.required(name, "audit.yaml"),
                    "\\w[\\w.-]{0,254}",
                    "a file's name",
                    "audit.yaml");
    Field content = Forms.required(asset.get("content"), "'some text'");
    byte[] bytes = content.block().getBytes(UTF_8);
    if (asset.get("isBase64").isTrue()) {
      try {
        bytes = Base64.getDecoder().decode(content.block().replaceAll("\\s", ""));
      } catch (IllegalArgumentException _) {
        content.error(
            "value-invalid", "The content is not in base64.", "Encode it, or remove isBase64.");
      }
    }
    String mode = Forms.matching(asset.get("mode"), "0?[0-7]{3}", "a file's mode", "\"0644\"");
    return new NodeSetup.File(
        path,
        Base64.getEncoder().encodeToString(bytes),
        mode.isEmpty() ? "0440" : "0" + mode.substring(mode.length() - 3));
  }

  /** Set first for what starts, and again last, over the recipe's own. */
  private List<HostSetup.Script> kernelParameters() {
    List<String> lines =
        both("sysctlParameters").stream()
            .map(
                item ->
                    Forms.matching(
                        item,
                        "[\\w./*-]+ *= *[ -~]+",
                        "a kernel parameter",
                        "net.core.somaxconn=4096"))
            .toList();
    String bash =
        """
        set -e
        printf '%%s\\n' %s >/etc/sysctl.d/99-zz-cluster.conf
        sysctl --ignore --load=/etc/sysctl.d/99-zz-cluster.conf
        """
            .formatted(Sh.words(lines));
    return Stream.of(HostSetup.Stage.PRE_INSTALL, HostSetup.Stage.POST_INSTALL)
        .filter(_ -> !lines.isEmpty())
        .map(stage -> new HostSetup.Script(stage, "sysctlParameters", bash, "", List.of()))
        .toList();
  }

  private static HostSetup.Script mount(Field mount) {
    String path =
        Forms.matching(
            Forms.required(mount.get("path"), "/data"), PATH, "a folder's absolute path", "/data");
    List<String> options =
        Forms.each(
            mount.get("mountOptions"),
            option -> Forms.matching(option, "[\\w=.:-]+", "an option of mount", "noatime"));
    String arguments =
        Sh.words(
            List.of(
                device(mount.get("device")),
                path,
                Forms.required(mount.get("filesystem"), "ext4").choice("ext4", "ext4", "xfs"),
                options.isEmpty() ? "defaults" : String.join(",", options)));
    String bash =
        "set -- "
            + arguments
            + " "
            + Sh.words(mount.get("formatOptions").texts())
            + "\n"
            + Resources.text(Setup.class, "mount.sh");
    return new HostSetup.Script(HostSetup.Stage.PRE_INSTALL, "mount " + path, bash, "", List.of());
  }
}
