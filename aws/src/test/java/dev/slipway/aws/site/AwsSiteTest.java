package dev.slipway.aws.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.ec2.model.Instance;

class AwsSiteTest {
  private static final String PASSWORD = "hunter2-of-the-proxy";

  @AutoClose private final Stage stage = new Stage();

  @Test
  void aClusterIsPlannedBuiltLeftAloneAndDeleted() throws InterruptedException {
    String bucket = ((StoreUrl.Bucket) stage.store.url()).name();
    stage
        .aws
        .s3()
        .putBucketVersioning(
            it -> it.bucket(bucket).versioningConfiguration(to -> to.status("Enabled")));
    Listener plan = new Listener();
    assertThat(
            stage.writesOf(() -> stage.run(stage.store, plan, site -> site.plan(Goal.RESOURCES))))
        .isEmpty();

    assertThat(plan.findings).extracting(Finding::code).contains("store-keeps-versions");

    Listener apply = new Listener();
    apply.whenAsked = () -> assertThat(stage.store.list("")).containsExactly(Stage.LAYOUT.lock());
    stage.run(stage.store, apply, site -> site.apply(Goal.RESOURCES));
    assertThat(apply.changes).isEqualTo(plan.changes).isNotEmpty();
    assertThat(stage.instances("")).hasSize(2);
    assertThat(stage.discovery.list("")).hasSize(2);
    assertThat(stage.store.list(""))
        .allMatch(key -> key.startsWith(Stage.LAYOUT.root()))
        .doesNotContain(Stage.LAYOUT.lock());
    assertThat(AwsSite.endpoint(stage.store, "demo.k8s.local", Duration.ofHours(1)).toString())
        .contains("api-demo-k8s-local");

    assertThat(stage.writesOf(() -> assertThat(stage.build().changes).isEmpty())).isEmpty();

    stage.store.put("another.example.com/config", "kOps's own");
    stage.run(AwsSite::delete);
    assertThat(stage.instances("")).isEmpty();
    assertThat(stage.store.list("")).containsExactly("another.example.com/config");
    assertThat(stage.discovery.list("")).isEmpty();
    assertThat(
            stage
                .aws
                .s3()
                .listObjectVersions(it -> it.bucket(bucket).prefix(Stage.LAYOUT.root()))
                .versions())
        .allMatch(it -> it.key().equals(Stage.LAYOUT.lock()));
  }

  @Test
  @Tag("long")
  void aBootThatKeepsFailingEndsTheFirstApplyWithItsCause() throws InterruptedException {
    stage.edit("cilium:\n      enableNodePort: true", "cni: {}");
    stage.build();
    stage.report(
        stage.instances("control-plane").getFirst(), "failed", "Pull 5 images", "no such host");

    assertThat(stage.errorsOf(site -> site.apply(Goal.RECONCILE)))
        .singleElement()
        .satisfies(it -> assertThat(it.message()).contains("Pull 5 images", "no such host"));
  }

  @Test
  void aRunningKopsClustersStoreIsRefused() {
    stage.store.put("demo.k8s.local/pki/private/kubernetes-ca/keyset.yaml", "kOps's own");

    assertThat(stage.errorsOf(site -> site.apply(Goal.RESOURCES)))
        .extracting(Finding::code)
        .containsExactly("kops-cluster-running");
    assertThat(stage.store.list(""))
        .containsExactly("demo.k8s.local/pki/private/kubernetes-ca/keyset.yaml");
    assertThat(stage.proxy.writes()).noneMatch(call -> call.matches("(ec2|iam):Create.*"));
  }

  @Test
  @Tag("long")
  void aSecondRunIsTurnedAwayWhileTheFirstHoldsTheLock() {
    List<Finding> refusal = new ArrayList<>();
    Listener first = new Listener();
    first.whenAsked = () -> refusal.addAll(stage.errorsOf(AwsSite::delete));

    assertThatCode(() -> stage.run(stage.store, first, AwsSite::delete)).doesNotThrowAnyException();

    assertThat(refusal)
        .singleElement()
        .satisfies(
            it -> {
              assertThat(it.code()).isEqualTo("state-locked");
              assertThat(it.message()).contains("slipway delete (process");
            });
  }

  @Test
  void noSecretIsInUserDataThePlanOrTheLog() throws InterruptedException {
    stage.edit(
        "  channel: stable",
        "  egressProxy: {httpProxy: {host: 'ann:%s@proxy.example.com', port: 3128}, excludes: .amazonaws.com}"
            .formatted(PASSWORD));
    var root =
        (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    root.addAppender(log);
    StringBuilder open = new StringBuilder();
    try {
      open.append(stage.build().everything());
    } finally {
      root.detachAppender(log);
    }
    assertThat(log.list).isNotEmpty().allSatisfy(event -> open.append(event.getFormattedMessage()));
    for (Instance instance : stage.instances("")) {
      String userData =
          new String(
              Base64.getDecoder()
                  .decode(
                      stage
                          .aws
                          .ec2()
                          .describeInstanceAttribute(
                              it -> it.instanceId(instance.instanceId()).attribute("userData"))
                          .userData()
                          .value()),
              UTF_8);
      assertThat(userData).contains("BOOT_SHA256");
      open.append(userData);
    }

    Pki pki = stage.store.load(Grounds.keysKey(Stage.LAYOUT), Grounds.KEYS).orElseThrow();
    List<String> keys =
        Stream.of(
                pki.kubernetes().keyPem(),
                pki.etcd().keyPem(),
                pki.frontProxy().keyPem(),
                pki.serviceAccountKey())
            .map(pem -> pem.lines().skip(2).findFirst().orElseThrow())
            .toList();
    assertThat(open).doesNotContain(keys).doesNotContain(PASSWORD, "PRIVATE KEY");
    assertThat(bootFile(GroupRole.NODE)).doesNotContain(keys);
    assertThat(bootFile(GroupRole.CONTROL_PLANE)).contains(keys);
  }

  @Test
  @Tag("long")
  void aBuiltClusterIsGuardedFromAnotherStoreAndFromChangesThatItCannotTake()
      throws InterruptedException {
    stage.build();

    assertThat(stage.errorsOf(stage.bucket("other"), site -> site.plan(Goal.RESOURCES)))
        .extracting(Finding::code)
        .containsExactlyInAnyOrder("store-not-the-clusters", "discovery-taken");

    stage.report(stage.instances("control-plane").getFirst(), "up", "Booted", "");
    stage.edit("1.27.5", "1.29.1");
    stage.edit("/discovery/", "/elsewhere/");
    stage.edit("control-plane-us-east-1a", "renamed");
    stage.edit("  channel: stable", "  clusterDNSDomain: other.local");
    assertThat(stage.errorsOf(site -> site.plan(Goal.RESOURCES)))
        .extracting(Finding::code)
        .containsExactlyInAnyOrder(
            "setting-cannot-change", "setting-cannot-change", "version-skew");
    stage.edit("renamed", "control-plane-us-east-1a");
    assertThat(stage.errorsOf(site -> site.plan(Goal.RESOURCES)))
        .extracting(Finding::code)
        .containsExactlyInAnyOrder("setting-cannot-change", "version-skew", "issuer-not-in-use");
  }

  @Test
  void theCharterOfVersion1IsRead() {
    stage.store.put(
        Charter.key(Stage.LAYOUT),
        """
        {"format": "aws-cluster", "version": 1, "data": {"account": "123456789012",
          "kubernetes": {"major": 1, "minor": 27, "patch": 5},
          "versions": {"etcd": {"major": 3, "minor": 5, "patch": 16},
            "containerd": {"major": 1, "minor": 7, "patch": 24}, "runc": {"major": 1, "minor": 1, "patch": 5},
            "cniPlugins": {"major": 1, "minor": 1, "patch": 1}, "helm": {"major": 3, "minor": 19, "patch": 0}},
          "settled": {"clusterDNSDomain": "cluster.local", "subnets": "us-east-1"},
          "apiHost": "api.us-east-1.elb.amazonaws.com"}}
        """);
    Charter charter = stage.store.load(Charter.key(Stage.LAYOUT), Charter.FORMAT).orElseThrow();
    assertThat(charter.versions().etcd()).isEqualTo(new Version(3, 5, 16));
    assertThat(charter.misplaced(stage.cluster(), "123456789012")).isEmpty();
    assertThat(charter.misplaced(stage.cluster(), "210987654321"))
        .extracting(Finding::code)
        .containsExactly("cluster-name-taken");
  }

  @Test
  void theKeysOfVersion1AreRead() {
    String stored =
        """
        {"format": "aws-pki", "version": 1, "data": {
          "kubernetes": {"certificatePem": "a", "keyPem": "b"}, "etcd": {"certificatePem": "c", "keyPem": "d"},
          "frontProxy": {"certificatePem": "e", "keyPem": "f"}, "serviceAccountKey": "g", "serviceAccountPublicKey": "h"}}
        """;
    assertThat(Grounds.KEYS.decode(stored.getBytes(UTF_8), "sample"))
        .isEqualTo(
            new Pki(
                new Identity("a", "b"), new Identity("c", "d"), new Identity("e", "f"), "g", "h"));
  }

  private String bootFile(GroupRole role) {
    return stage.store.text(stage.store.list(Stage.LAYOUT.boot(role)).getFirst()).orElseThrow();
  }
}
