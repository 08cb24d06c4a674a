package dev.slipway.aws.kops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.core.yaml.Field;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns kOps's hooks into scripts that install and start systemd units. */
final class Hooks {
  private static final String UNIT = "[\\w@][\\w.:@-]{0,200}";
  private static final String SUFFIXED =
      ".*\\.(service|timer|socket|mount|automount|path|slice|swap|target)";

  /** What a hook can have only once Kubernetes is installed. */
  private static final Pattern NEEDS_NODE =
      Pattern.compile("(?m)^\\s*(Requires|Requisite|BindsTo|After)=.*\\b(containerd|kubelet)\\b");

  private static final String CTR = "/usr/bin/env ctr --namespace k8s.io ";

  private Hooks() {}

  /** A group's hook hides the cluster's of the same name. */
  static List<HostSetup.Script> read(Field ofGroup, Field ofCluster, Predicate<Field> wanted) {
    Map<String, HostSetup.Script> scripts = new LinkedHashMap<>();
    for (Field list : List.of(ofCluster, ofGroup)) {
      for (int i = 0; i < list.items().size(); i++) {
        Field hook = list.items().get(i);
        String name = Forms.matching(hook.get("name"), UNIT, "a unit's name", "my-hook.service");
        name = name.isEmpty() ? "kops-hook-" + i + (list.equals(ofGroup) ? "-ig" : "") : name;
        HostSetup.Script script = script(hook, name.matches(SUFFIXED) ? name : name + ".service");
        if (wanted.test(hook)) {
          scripts.put(script.name(), script);
        }
      }
    }
    return List.copyOf(scripts.values());
  }

  private static HostSetup.Script script(Field hook, String name) {
    String unit = unit(hook, name);
    String quoted = Sh.quote(name);
    if (hook.get("disabled").isTrue()) {
      String bash =
          "! systemctl cat %1$s >/dev/null 2>&1 || systemctl disable --now %1$s".formatted(quoted);
      return new HostSetup.Script(HostSetup.Stage.PRE_INSTALL, name, bash, "", List.of());
    }
    if (hook.get("manifest").isSet() == hook.get("execContainer").isSet()) {
      hook.error(
          "hook-invalid",
          "A hook needs either a manifest or an execContainer.",
          "Give it one of the two.");
    }
    boolean late = NEEDS_NODE.matcher(unit).find();
    if (late && unit.lines().anyMatch(line -> line.matches("\\s*Before=.*\\bkubelet\\b.*"))) {
      hook.judgement(
          "hook-order",
          "This hook needs containerd, so it would first run once the node has joined, and not before the kubelet.",
          "Write it as a manifest that needs no container, or remove the kubelet from what it comes before.");
    }
    String bash =
        """
        set -e
        install -m 0640 unit /etc/systemd/system/%1$s
        systemctl daemon-reload
        ! grep -q '^\\[Install]' unit || systemctl enable %1$s
        systemctl restart %1$s
        """
            .formatted(quoted);
    return new HostSetup.Script(
        late ? HostSetup.Stage.POST_CLUSTER_INSTALL : HostSetup.Stage.PRE_INSTALL,
        name,
        bash,
        "",
        List.of(
            new HostSetup.Material(
                "unit", Base64.getEncoder().encodeToString(unit.getBytes(UTF_8)), false)));
  }

  private static String unit(Field hook, String name) {
    List<String> lines = new ArrayList<>(List.of("[Unit]", "Description=Hook " + name));
    Forms.each(hook.get("requires"), Hooks::otherUnit)
        .forEach(other -> lines.add("Requires=" + other));
    Forms.each(hook.get("before"), Hooks::otherUnit).forEach(other -> lines.add("Before=" + other));
    Field container = hook.get("execContainer");
    String manifest = hook.get("manifest").block();
    Field raw = hook.get("useRawManifest");
    if (raw.isTrue() && container.isSet()) {
      Unbuilt.warn(raw, "the hook has no manifest");
    } else if (raw.isTrue()) {
      Stream.of("requires", "before")
          .map(hook::get)
          .filter(order -> !order.isOff())
          .forEach(order -> Unbuilt.warn(order, "a raw manifest is the whole unit"));
      return manifest;
    }
    lines.addAll(
        container.isSet()
            ? container(container, name)
            : List.of("[Service]", manifest.stripTrailing()));
    lines.addAll(List.of("[Install]", "WantedBy=multi-user.target", ""));
    return String.join("\n", lines);
  }

  private static String otherUnit(Field field) {
    String name = Forms.matching(field, UNIT, "a unit's name", "kubelet.service");
    if (name.equals("docker.service")) {
      Unbuilt.translate(
          field,
          "Nodes have no Docker, so this is read as containerd.service.",
          "Write containerd.service.");
      return "containerd.service";
    }
    return name;
  }

  private static List<String> container(Field container, String name) {
    String image =
        Forms.matching(
            Forms.required(container.get("image"), "busybox:1.37"),
            "\\w[\\w./:@-]{0,400}",
            "an image",
            "busybox:1.37");
    String start = image.replaceFirst("/.*", "");
    if (start.equals(image) || !start.matches(".*[.:].*|localhost")) {
      image = "docker.io/" + (start.equals(image) ? "library/" : "") + image;
    }
    image = image.matches(".*:[^/]*") ? image : image + ":latest";
    List<String> words = new ArrayList<>(List.of("--rm", "--privileged", "--net-host"));
    Map<String, String> mounts =
        new TreeMap<>(
            Map.of(
                "/", "/rootfs", "/run/systemd", "/run/systemd", "/var/run/dbus", "/var/run/dbus"));
    mounts.forEach(
        (from, to) ->
            words.add("--mount=type=bind,src=%s,dst=%s,options=rbind:rslave".formatted(from, to)));
    Forms.texts(container.get("environment"))
        .forEach((key, value) -> words.add("--env=" + key + "=" + value));
    words.addAll(List.of(image, name.replace('@', '-').replace(':', '-')));
    container.get("command").items().forEach(word -> words.add(word.block()));
    return List.of(
        "Requires=containerd.service",
        "After=containerd.service",
        "[Service]",
        "Type=oneshot",
        "ExecStartPre=" + CTR + "image pull --hosts-dir /etc/containerd/certs.d " + image,
        "ExecStart="
            + CTR
            + "run "
            + words.stream().map(Hooks::systemdWord).collect(Collectors.joining(" ")));
  }

  /** One argument of a unit's command, in which nothing is expanded. */
  private static String systemdWord(String word) {
    return '"'
        + word.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("%", "%%")
            .replace("$", "$$")
        + '"';
  }
}
