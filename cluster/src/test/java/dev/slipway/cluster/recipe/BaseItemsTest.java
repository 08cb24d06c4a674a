package dev.slipway.cluster.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.text.Secret;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaseItemsTest {
  private static final Pki PKI = Pki.create();
  private static final String AWKWARD = "it's \"$(odd)\" \\";

  private static Specs elaborate() {
    return Specs.highlyAvailable()
        .with(
            it -> {
              it.hosts.add(Specs.host(6, Role.ETCD));
              it.hosts.add(Specs.host(7));
              it.etcdType = Etcd.Type.SERVICE;
              it.etcdFlags = Specs.flags("log-level=" + AWKWARD);
              it.autoRenewCerts = true;
              it.proxyMode = Kubernetes.ProxyMode.IPVS;
              it.podRanges = List.of("10.233.64.0/18", "fd00:1::/48");
              it.containerdVersion = new Version(2, 1, 4);
              it.insecure = List.of("plain.example:5000");
              it.mirrors = Map.of("docker.io", List.of("https://mirror.example"));
              it.auths =
                  Map.of(
                      "https://index.docker.io/v1/",
                          new Registry.Auth(
                              "me", new Secret(AWKWARD), false, false, "", "", Secret.NONE),
                      "mirror.example",
                          new Registry.Auth(
                              "", Secret.NONE, false, false, "CA", "CERT", new Secret("KEY")));
              it.proxy =
                  new Registry.Proxy(
                      new Secret("http://me:" + AWKWARD + "@proxy"), Secret.NONE, List.of(), "CA");
              it.dns =
                  new Dns("", "192.0.2.99 " + AWKWARD, "", "", List.of(), List.of(), List.of());
              it.setup =
                  new HostSetup(
                      false,
                      AWKWARD,
                      List.of("node1", AWKWARD),
                      List.of(AWKWARD),
                      List.of(AWKWARD),
                      List.of(script("master"), script("worker"), script("")));
            });
  }

  private static HostSetup.Script script(String group) {
    return new HostSetup.Script(HostSetup.Stage.PRE_INSTALL, AWKWARD, "if (", group, List.of());
  }

  private static List<Item> items(Specs specs, int number) {
    return BaseItems.of(specs.blueprint(), specs.node(number), Trust.of(PKI, specs.node(number)));
  }

  private static List<String> ids(Specs specs, int number) {
    return items(specs, number).stream().map(Item::id).toList();
  }

  @Test
  void everyScriptParses(@TempDir Path folder) throws Exception {
    Specs old =
        Specs.small()
            .with(
                it -> {
                  it.version = new Version(1, 25, 3);
                  it.plugin = Network.Plugin.CALICO;
                  it.etcdType = Etcd.Type.SERVICE;
                });
    Set<String> scripts = new LinkedHashSet<>();
    for (Specs specs : List.of(Specs.small(), old, elaborate())) {
      scripts.add(Reset.script(specs.spec()));
      for (int number = 1; number <= specs.hosts.size(); number++) {
        items(specs, number).forEach(item -> scripts.addAll(List.of(item.probe(), item.action())));
      }
    }

    for (String script : scripts) {
      assertThat(new Bash(folder).parse(script)).isEqualTo(new Bash.Result(0, ""));
    }
  }

  @Test
  void eachRoleGetsItsOwnItems() {
    assertThat(ids(elaborate(), 1))
        .contains("etcd", "images", "bridge", "cert-renewal")
        .doesNotContain("haproxy");
    assertThat(ids(elaborate(), 4))
        .contains("haproxy", "bridge")
        .doesNotContain("etcd", "cert-renewal");
    assertThat(ids(elaborate(), 6))
        .containsExactly(
            "script-pre-3",
            "pki",
            "names",
            "system",
            "kubeadm",
            "etcd-binary",
            "etcd",
            "cert-renewal");
    assertThat(ids(elaborate(), 7)).containsExactly("script-pre-3", "pki", "names", "system");
  }

  @Test
  void aControlPlaneNeedsHaproxyForAnotherPort() {
    Specs specs =
        elaborate()
            .with(it -> it.endpoint = Specs.endpoint(ApiEndpoint.Balancer.HAPROXY, "", 8443));

    assertThat(ids(specs, 1)).contains("haproxy");
  }

  @Test
  void scriptsComeFirstAndInTheFilesOrder() {
    List<Item> items = items(elaborate(), 1);

    assertThat(items.subList(0, 2))
        .extracting(Item::id)
        .containsExactly("script-pre-1", "script-pre-3");
    assertThat(items.get(1).needs()).containsExactly("script-pre-1");
    assertThat(items.subList(2, items.size()))
        .allMatch(item -> item.needs().contains("script-pre-3"));
  }

  @Test
  void keysGoOnlyWhereTheyAreNeeded() {
    Specs specs = elaborate();
    IntFunction<String> recipe =
        number ->
            BaseItems.of(
                    specs.blueprint(),
                    specs.node(number),
                    new Trust(PKI.kubernetes().certificatePem(), Optional.of(PKI)))
                .stream()
                .map(item -> item.probe() + item.action())
                .collect(Collectors.joining());

    assertThat(recipe.apply(1))
        .contains(
            PKI.kubernetes().keyPem(),
            PKI.etcd().keyPem(),
            PKI.frontProxy().keyPem(),
            PKI.serviceAccountKey());
    assertThat(recipe.apply(6))
        .contains(PKI.etcd().keyPem())
        .doesNotContain(PKI.kubernetes().keyPem(), PKI.serviceAccountKey());
    assertThat(recipe.apply(4))
        .contains(PKI.kubernetes().certificatePem())
        .doesNotContain("PRIVATE KEY");
    assertThat(Trust.of(PKI, specs.node(4)).keys()).isEmpty();
    assertThat(Trust.of(PKI, specs.node(1)).toString()).doesNotContain("PRIVATE KEY");
  }

  @Test
  void registriesGetTheirMirrorsCertificatesAndPasswords() {
    Map<String, NodeFile> files =
        new ContainerdConfig(elaborate().blueprint())
            .files().stream()
                .collect(
                    Collectors.toMap(
                        file -> file.path().replace("/etc/containerd/", ""), file -> file));
    Map<String, String> texts = new HashMap<>();
    files.forEach((path, file) -> texts.put(path, file.content()));

    assertThat(files.values())
        .filteredOn(file -> file.mode().equals("0600"))
        .extracting(NodeFile::path)
        .containsExactlyInAnyOrder(
            "/etc/containerd/config.toml", "/etc/containerd/certs.d/mirror.example/client.key");
    assertThat(texts.get("config.toml"))
        .contains(
            "version = 3",
            "configs.\"registry-1.docker.io\".auth]",
            "password = \"it's \\u0022$(odd)\\u0022 \\u005C\"");
    assertThat(texts.get("certs.d/docker.io/hosts.toml"))
        .containsSubsequence(
            "server = \"https://registry-1.docker.io\"",
            "[host.\"https://mirror.example\"]",
            "mirror.example/ca.crt",
            "mirror.example/client.key");
    assertThat(texts.get("certs.d/plain.example:5000/hosts.toml"))
        .contains("server = \"http://plain.example:5000\"", "skip_verify = true")
        .doesNotContain("https://");
  }
}
