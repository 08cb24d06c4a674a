package dev.slipway.hosting.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.hosting.etcd.Etcd;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.host.Change;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.objects.Manifests;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.HostedEtcd;
import dev.slipway.hosting.reach.Seat;
import dev.slipway.hosting.reach.Tunnel;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import dev.slipway.local.Leaf;
import dev.slipway.local.Loopback;
import dev.slipway.local.Pki;
import dev.slipway.local.daemon.Daemons;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import okio.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** On a real API server with no nodes, so as far as the first pod. */
class InstallationTest {
  private static final Server SERVER = Servers.bare("host");
  private static final Wishes WISHES =
      Samples.wishes(
          "example.invalid/slipway:1", "", new Wishes.Etcd(3, "fast", "", "", List.of(), ""));

  private final KubeClient client = new KubeClient(Kubeconfig.read(SERVER.kubeconfig()).endpoint());
  private final Host host = new Host(client, "hub-" + UUID.randomUUID());
  @TempDir Path home;

  @BeforeEach
  void provide() {
    client.apply(
        Yaml.parse(
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: none}")
            .asObject());
  }

  @AfterEach
  void close() {
    client.close();
  }

  @Test
  void whatIsPlannedIsAcceptedAndThenLeavesNothingToPlan() throws Exception {
    assertThat(installation(WISHES).changes())
        .extracting(Change::id)
        .containsExactly(
            "keys",
            "settings",
            "apiserver/address",
            "certificates",
            "etcd",
            "etcd/founded",
            "apiserver",
            "controllers",
            "controller-manager",
            "renewal");

    lay();
    applyWorkloads();

    assertThat(installation(WISHES).changes()).isEmpty();
    assertThat(
            installation(Samples.wishes("example.invalid/slipway:2", "", Samples.UNSAID)).changes())
        .extracting(Change::id)
        .containsExactly("settings", "etcd", "controllers", "renewal");
    Wishes named =
        new Wishes(
            WISHES.images(),
            0,
            Map.of(),
            Samples.UNSAID,
            "",
            0,
            List.of("https://hub.example.invalid:443"),
            Map.of(),
            Map.of(),
            Optional.empty());
    assertThat(installation(named).changes())
        .extracting(Change::id)
        .containsExactly("settings", "certificates", "apiserver");
  }

  @Test
  void everyPodMeetsTheRestrictedStandardAndFindsItsFiles() throws Exception {
    lay();
    client.merge(
        Resource.NAMESPACES,
        Key.of(host.namespace()),
        Yaml.parse("metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}"));
    Manifests manifests = host.manifests();

    for (Part part : Part.values()) {
      Manifest workload = part == Part.ETCD ? manifests.emptiedEtcd() : manifests.workload(part);
      ObjectNode spec = workload.object().at("/spec/template/spec").asObject();
      spec.withArrayProperty("volumes").addObject().put("name", "data").putObject("emptyDir");
      client.tryApply(
          Resource.PODS, Resource.PODS.blank(part.key(host.namespace())).set("spec", spec));
      for (JsonNode source : spec.findValues("secret")) {
        assertThat(host.secret(Json.text(source.path("name"))).orElseThrow().keySet())
            .containsAll(source.findValuesAsString("key"));
      }
    }
    assertThat(manifests.workload(Part.APISERVER).object().findValue("capabilities").path("add"))
        .map(Json::text)
        .containsExactly("NET_BIND_SERVICE");
    assertThat(manifests.filesOf(Part.APISERVER))
        .doesNotContain("ca.key", "etcd-ca.key", "etcd.pem");
    assertThat(manifests.filesOf(Part.CONTROLLERS))
        .containsExactly("controllers.kubeconfig", "gateway.pem");
  }

  @Test
  void twoRunsAtOnceMakeOneSetOfCas() throws InterruptedException {
    Map<Integer, String> seen =
        Together.each(
                List.of(1, 2),
                _ -> {
                  try {
                    return lay();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                })
            .orFail();

    assertThat(seen.values()).containsOnly(host.keys().fingerprint());
  }

  @Test
  void aHostIsKnownForOneUntilItsHubIsDeleted() throws Exception {
    String authority = lay();
    applyWorkloads();
    assertThat(HostedHubs.namespacesOn(client)).contains(host.namespace());
    assertThat(HostedHubs.mistakenFor(client).orElseThrow().fix())
        .contains("slipway fleet kubeconfig");

    host.run(new Removal(access(), false).steps(), Progress.SILENT);
    assertThat(host.owned(Resource.DEPLOYMENTS)).isEmpty();
    assertThat(lay()).isEqualTo(authority);

    host.run(new Removal(access(), true).steps(), Progress.SILENT);
    assertThat(HostedHubs.namespacesOn(client)).doesNotContain(host.namespace());
    assertThat(host.secret(Names.AUTHORITIES)).isEmpty();
  }

  @Test
  void theCredentialPluginOpensTheTunnelAndReplacesOneThatCarriesNothing() throws Exception {
    lay();
    int port = Loopback.freePort();
    Seat seat =
        new Seat(
            access().seat().environment(),
            List.of("slipway"),
            SERVER.kubeconfig().toString(),
            Kubeconfig.read(SERVER.kubeconfig()).currentContext());
    Tunnel tunnel = new Tunnel(seat, host, port);
    assertThatThrownBy(tunnel::credential)
        .hasMessageContaining("No API server of the hub is ready");
    // It is on no node, so the host has no way to it.
    ObjectNode pod = Resource.PODS.blank(host.key("apiserver"));
    pod.withObject("/metadata")
        .set(
            "labels",
            host.manifests().workload(Part.APISERVER).object().at("/spec/selector/matchLabels"));
    client.create(
        Resource.PODS, pod.set("spec", Yaml.parse("containers: [{name: main, image: none}]")));
    SERVER.kubectl(
        "patch",
        "pod/apiserver",
        "-n",
        host.namespace(),
        "--subresource=status",
        "-p",
        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"True\"}]}}");

    Daemons daemons = new Daemons(home.resolve(".slipway/tunnels/" + port));
    try {
      assertThat(Json.text(Json.parse(tunnel.credential()).at("/status/clientCertificateData")))
          .contains("BEGIN CERTIFICATE");
      assertThat(Loopback.isFree(port)).isFalse();
      var first = daemons.running().get("tunnel");
      tunnel.credential();
      assertThat(daemons.running().get("tunnel")).isNotNull().isNotEqualTo(first);
    } finally {
      daemons.stop("tunnel", Duration.ZERO);
    }
  }

  @Test
  void inAnExternalEtcdOnlyTheHubsOwnKeysAreUsedOrErased() throws Exception {
    HubKeys others = new HubKeys(SERVER.plane().pki().keys());
    Identity login = others.issue(Leaf.ETCD_CLIENT, Duration.ofDays(1));
    Map<String, String> files =
        Map.of(
            HostedEtcd.AUTHORITY,
            others.authority(Pki.Authority.ETCD).certificatePem(),
            HostedEtcd.CLIENT,
            login.certificatePem() + login.keyPem());
    Function<String, Wishes> below =
        prefix ->
            new Wishes(
                WISHES.images(),
                0,
                Map.of(),
                new Wishes.Etcd(0, "", "", "", List.of(SERVER.plane().etcdUrl()), prefix),
                "",
                0,
                List.of(),
                Map.of(),
                files,
                Optional.empty());
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                client
                    .get(
                        Resource.CONFIG_MAPS,
                        new Key("kube-system", "extension-apiserver-authentication"))
                    .isPresent());

    assertThatThrownBy(() -> installation(below.apply("/registry")))
        .hasMessageContaining("not this hub's");
    assertThat(
            Draft.of(
                    host,
                    below.apply("/registry"),
                    Optional.of(new Draft.Origin(others, "1.34.3")),
                    access().seat().environment())
                .warnings())
        .isEmpty();

    host.createNamespace();
    host.run(installation(below.apply("")).groundwork(), Progress.SILENT);
    assertThat(host.manifests().workload(Part.APISERVER).object().toString())
        .contains("--etcd-prefix=/slipway/" + host.id(), Names.EXTERNAL_ETCD);
    Settings.Store store = host.hub().settings().store();
    HostedEtcd.external(
        store,
        files,
        etcd -> {
          etcd.replace(List.of(new Snapshot.Entry("secrets/default/a", ByteString.EMPTY)));
          return store;
        });
    assertThat(host.run(new Removal(access(), true).steps(), Progress.SILENT)).isEmpty();
    assertThat(HostedEtcd.external(store, files, Etcd::read).entries()).isEmpty();
    assertThat(client.get(Resource.NAMESPACES, Key.of("kube-system"))).isPresent();
  }

  private String lay() throws IOException, InterruptedException {
    host.createNamespace();
    return access()
        .turn()
        .take(
            _ -> {},
            () -> {
              host.run(installation(WISHES).groundwork(), Progress.SILENT);
              return host.keys().fingerprint();
            });
  }

  private void applyWorkloads() {
    host.save(host.hub().founded(true));
    Manifests manifests = host.manifests();
    Stream.of(Part.values()).flatMap(part -> manifests.of(part).stream()).forEach(host::apply);
    manifests.renewal().forEach(host::apply);
  }

  private Installation installation(Wishes wishes) throws InterruptedException {
    return new Installation(
        access(), Draft.of(host, wishes, Optional.empty(), access().seat().environment()));
  }

  private Access access() {
    return new Access(new Seat(Map.of("HOME", home.toString()), List.of("slipway"), "", ""), host);
  }
}
