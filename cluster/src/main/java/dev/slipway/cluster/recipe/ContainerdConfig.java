package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.text.Secret;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** containerd's configuration files, in the layouts of its releases 1 and 2. */
final class ContainerdConfig {
  /** The scripts know our files by this first line. */
  private static final String HEADER = "# Written by Slipway, which undoes changes.\n";

  private static final String REGISTRIES = "/etc/containerd/certs.d";
  private static final String DOCKER_HUB = "docker.io";
  private static final Registry.Auth NO_AUTH =
      new Registry.Auth("", Secret.NONE, false, false, "", "", Secret.NONE);

  private final Blueprint blueprint;
  private final Registry registry;
  private final Map<String, Registry.Auth> auths = new TreeMap<>();
  private final Map<String, List<String>> mirrors = new TreeMap<>();
  private final Set<String> insecure = new TreeSet<>();

  ContainerdConfig(Blueprint blueprint) {
    this.blueprint = blueprint;
    registry = blueprint.spec().registry();
    registry.auths().forEach((name, auth) -> auths.put(host(name), auth));
    registry.mirrors().forEach((name, endpoints) -> mirrors.put(host(name), endpoints));
    registry.insecure().forEach(name -> insecure.add(host(name)));
  }

  static boolean hasPasswords(Registry registry) {
    return registry.auths().values().stream().anyMatch(auth -> auth.password().isSet());
  }

  /** Those that have a folder of settings. */
  Set<String> registries() {
    Set<String> all = new TreeSet<>(insecure);
    all.addAll(auths.keySet());
    all.addAll(mirrors.keySet());
    return all;
  }

  List<NodeFile> files() {
    List<NodeFile> files = new ArrayList<>();
    files.add(NodeFile.secret("/etc/containerd/config.toml", main()));
    for (String host : registries()) {
      Registry.Auth auth = auths.getOrDefault(host, NO_AUTH);
      files.add(NodeFile.plain(path(host, "hosts.toml"), hosts(host)));
      if (!auth.authorityPem().isEmpty()) {
        files.add(NodeFile.plain(path(host, "ca.crt"), auth.authorityPem()));
      }
      if (!auth.certificatePem().isEmpty()) {
        files.add(NodeFile.plain(path(host, "client.cert"), auth.certificatePem()));
        files.add(NodeFile.secret(path(host, "client.key"), auth.keyPem().reveal()));
      }
    }
    return files;
  }

  private String main() {
    Version version = blueprint.versions().containerd();
    boolean second = version.atLeast(2, 0);
    String runtime =
        second
            ? "plugins.\"io.containerd.cri.v1.runtime\""
            : "plugins.\"io.containerd.grpc.v1.cri\"";
    String images = second ? "plugins.\"io.containerd.cri.v1.images\"" : runtime;
    String pause = string(new Images(blueprint).pause());
    List<String> lines = new ArrayList<>();
    lines.add("version = " + (second ? 3 : 2));
    if (!registry.containerdDataDir().isEmpty()) {
      lines.add("root = " + string(registry.containerdDataDir()));
    }
    lines.add("required_plugins = [\"io.containerd.grpc.v1.cri\"]");
    lines.add("\n[" + runtime + "]");
    lines.add("restrict_oom_score_adj = " + Sh.placeholder("RESTRICT_OOM"));
    lines.add("enable_selinux = " + Sh.placeholder("SELINUX"));
    if (second) {
      lines.add("\n[" + images + "]");
      if (version.atLeast(2, 1)) {
        // The transfer service, the default from here on, does not know the passwords below.
        lines.add("use_local_image_pull = true");
      }
      lines.add("\n[" + images + ".pinned_images]\nsandbox = " + pause);
    } else {
      lines.add("sandbox_image = " + pause);
    }
    lines.add("\n[" + runtime + ".cni]");
    lines.add(
        version.atLeast(2, 1) ? "bin_dirs = [\"/opt/cni/bin\"]" : "bin_dir = \"/opt/cni/bin\"");
    lines.add(
        "\n[" + runtime + ".containerd.runtimes.runc]\nruntime_type = \"io.containerd.runc.v2\"");
    lines.add("\n[" + runtime + ".containerd.runtimes.runc.options]");
    lines.add("BinaryName = \"/usr/local/bin/runc\"\nSystemdCgroup = true");
    lines.add("\n[" + images + ".registry]\nconfig_path = " + string(REGISTRIES));
    auths.forEach(
        (host, auth) -> {
          if (auth.password().isSet()) {
            lines.add("\n[" + images + ".registry.configs." + string(server(host)) + ".auth]");
            lines.add("username = " + string(auth.username()));
            lines.add("password = " + string(auth.password().reveal()));
          }
        });
    return HEADER + String.join("\n", lines) + "\n";
  }

  /** containerd tries the {@code host} tables in their order, and {@code server} last. */
  private String hosts(String host) {
    List<String> own = urls(host);
    Set<String> first = new LinkedHashSet<>();
    for (String mirror : mirrors.getOrDefault(host, List.of())) {
      first.addAll(mirror.contains("://") ? List.of(mirror) : urls(mirror));
    }
    first.addAll(own.subList(0, own.size() - 1));
    StringBuilder text = new StringBuilder(HEADER);
    text.append("server = ").append(string(own.getLast())).append('\n').append(tls(host));
    for (String url : first) {
      text.append("\n[host.").append(string(url)).append("]\n");
      text.append("capabilities = [\"pull\", \"resolve\"]\n").append(tls(host(url)));
      if (url.matches(".*://[^/]+/v2/.+")) {
        text.append("override_path = true\n");
      }
    }
    // Release 1 refuses a file without this table.
    return first.isEmpty() ? text + "\n[host]\n" : text.toString();
  }

  /** As in Docker, an insecure registry may speak either unverified TLS or plain HTTP. */
  private List<String> urls(String name) {
    String host = host(name);
    String place = host.equals(DOCKER_HUB) ? server(host) : name;
    if (auths.getOrDefault(host, NO_AUTH).plainHttp()) {
      return List.of("http://" + place);
    }
    return insecure.contains(host)
        ? List.of("https://" + place, "http://" + place)
        : List.of("https://" + place);
  }

  private String tls(String host) {
    Registry.Auth auth = auths.getOrDefault(host, NO_AUTH);
    StringBuilder text = new StringBuilder();
    if (auth.skipTlsVerify() || insecure.contains(host)) {
      text.append("skip_verify = true\n");
    }
    if (!auth.authorityPem().isEmpty()) {
      text.append("ca = ").append(string(path(host, "ca.crt"))).append('\n');
    }
    if (!auth.certificatePem().isEmpty()) {
      text.append(
          "client = [[%s, %s]]\n"
              .formatted(string(path(host, "client.cert")), string(path(host, "client.key"))));
    }
    return text.toString();
  }

  private static String path(String host, String file) {
    return REGISTRIES + "/" + host + "/" + file;
  }

  /** Users write registries with a scheme or a path too. The result is safe as a folder's name. */
  private static String host(String name) {
    String host =
        name.replaceFirst("^\\w+://", "").replaceFirst("(?s)/.*", "").replaceFirst("^\\.*$", "_");
    return Set.of("index.docker.io", "registry-1.docker.io").contains(host) ? DOCKER_HUB : host;
  }

  private static String server(String host) {
    return host.equals(DOCKER_HUB) ? "registry-1.docker.io" : host;
  }

  /** A TOML string. */
  private static String string(String text) {
    return Pattern.compile("[\"\\\\\\p{Cntrl}]")
        .matcher(text)
        .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)))
        .transform(escaped -> '"' + escaped + '"');
  }
}
