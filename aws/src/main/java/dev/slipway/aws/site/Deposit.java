package dev.slipway.aws.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.aws.boot.Boot;
import dev.slipway.aws.boot.LateValues;
import dev.slipway.aws.boot.Surroundings;
import dev.slipway.aws.cloud.CloudPlan;
import dev.slipway.aws.cloud.design.Launch;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the store must hold before an instance is launched, and what of that it lacks. Reading it
 * writes nothing: the keys of a new cluster exist in memory until their step runs.
 */
final class Deposit {
  private static final String SUBJECT = "store";
  private static final String KEYS = "store/keys";
  private static final List<String> MADE_BY_KOPS =
      List.of("pki/private/", "igconfig/", "addons/", "backups/", "cluster-completed.spec");

  private final Grounds grounds;
  private final Optional<Charter> before;
  private final Charter charter;
  private final boolean isNew;
  private final Pki pki;
  private final Optional<Discovery> discovery;
  private final Boot boot;
  private final List<Step> steps = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();

  Deposit(Grounds grounds) throws InterruptedException {
    this.grounds = grounds;
    AwsCluster cluster = grounds.cluster();
    StoreUrl.Bucket bucket = bucket(grounds);
    String account = grounds.account();
    before = grounds.charter();
    before.ifPresent(it -> grounds.heed(it.misplaced(cluster, account)));
    charter = Charter.of(cluster, account, before, new Downloader(grounds.environment()));
    Optional<Pki> stored = grounds.pki();
    isNew = stored.isEmpty();
    pki = stored.orElseGet(Pki::create);
    discovery =
        Optional.ofNullable(cluster.irsa()).map(irsa -> new Discovery(grounds.aws(), irsa, pki));
    String region = Buckets.regionOf(grounds.aws(), bucket);
    boot =
        new Boot(
            cluster, new Surroundings(pki, charter.versions(), bucket, region, mirror(), issuer()));
    before.ifPresent(it -> findings.addAll(it.breaches(cluster)));
    Notices.pendingRestore(grounds).ifPresent(findings::add);
    if (isNew) {
      kops().ifPresent(findings::add);
      Buckets.hoarding(grounds.aws(), bucket).ifPresent(findings::add);
    }
    planSteps();
  }

  Charter charter() {
    return charter;
  }

  Optional<Charter> before() {
    return before;
  }

  /** Whether the store has no keys for the cluster. */
  boolean isNew() {
    return isNew;
  }

  Boot boot() {
    return boot;
  }

  List<Finding> findings() {
    return findings;
  }

  List<Step> steps() {
    return steps;
  }

  Launch launch() {
    return new Launch(
        grounds.store().url(),
        issuer(),
        (group, late) ->
            boot.userData(group, new LateValues(late.balancer(), late.memberAddresses())));
  }

  /** Present unless the store has the API's address already, as it is to be. */
  Optional<Step> addressing(CloudPlan cloud) {
    Supplier<Optional<String>> host =
        () ->
            cloud
                .late()
                .map(
                    late ->
                        grounds.cluster().api().publicName().isEmpty()
                            ? late.balancer()
                            : grounds.cluster().api().publicName());
    return host.get().equals(Optional.of(charter.apiHost()))
        ? Optional.empty()
        : Optional.of(
            Step.of(
                "store/address",
                SUBJECT,
                "Record the API's address",
                _ -> save(charter.at(host.get().orElseThrow()))));
  }

  private void planSteps() {
    Store store = grounds.store();
    List<String> first = isNew ? List.of(KEYS) : List.of();
    if (isNew) {
      steps.add(
          Step.of(
              KEYS,
              SUBJECT,
              "Make the cluster's CAs in " + store.url().locate(grounds.layout().root()),
              _ -> storeKeys()));
    }
    if (!before.equals(Optional.of(charter))) {
      steps.add(
          Step.of(
                  "store/versions",
                  SUBJECT,
                  "Record Kubernetes " + charter.kubernetes() + " and its companions",
                  _ -> save(charter))
              .after(first));
    }
    List<String> present = store.list(grounds.layout().root() + "boot/");
    for (InstanceGroup group : grounds.cluster().groups()) {
      boot.file(group)
          .filter(file -> !present.contains(file.key()))
          .map(
              file ->
                  Step.of(
                      "store/boot/" + group.name(),
                      SUBJECT,
                      "Store the boot file of " + group.name(),
                      _ -> store.put(file.key(), file.text())))
          .ifPresent(step -> steps.add(step.after(first)));
    }
    discovery
        .filter(it -> !it.isPublished())
        .ifPresent(
            it -> {
              it.taken()
                  .map(found -> grounds.cluster().origins().place(found, found.subject()))
                  .ifPresent(findings::add);
              steps.add(
                  Step.of(
                          "store/discovery",
                          SUBJECT,
                          "Publish the key for tokens in " + it.place(),
                          step -> it.publish().ifPresent(step::report))
                      .after(first));
            });
  }

  private void storeKeys() {
    String key = Grounds.keysKey(grounds.layout());
    if (grounds.store().create(key, new String(Grounds.KEYS.encode(pki), UTF_8)).isEmpty()) {
      throw new Failure(
          Finding.error(
              "keys-exist",
              grounds.store().url().locate(key),
              "Another run has made the cluster's CAs meanwhile.",
              "Run the same command again: it then uses those."));
    }
  }

  private void save(Charter value) {
    grounds
        .store()
        .put(Charter.key(grounds.layout()), new String(Charter.FORMAT.encode(value), UTF_8));
  }

  /** Of service accounts' tokens; "" without IRSA. */
  String issuer() {
    return discovery.map(Discovery::issuer).orElse("");
  }

  private Secret mirror() {
    String mirror = grounds.environment().getOrDefault("SLIPWAY_MIRROR", "").strip();
    if (!mirror.startsWith("file:")) {
      return new Secret(mirror);
    }
    findings.add(
        Finding.warning(
            "mirror-not-for-nodes",
            "SLIPWAY_MIRROR",
            "Instances cannot read a folder of this machine, so they download from the makers.",
            "Serve the mirror over HTTP, where they can reach it."));
    return Secret.NONE;
  }

  private Optional<Finding> kops() {
    String root = grounds.layout().kopsRoot();
    List<String> keys = grounds.store().list(root);
    String place = grounds.store().url().locate(root);
    if (keys.stream()
        .anyMatch(key -> MADE_BY_KOPS.stream().anyMatch(made -> key.startsWith(root + made)))) {
      return Optional.of(
          Finding.error(
              "kops-cluster-running",
              grounds.name(),
              place
                  + " holds a cluster that kOps has built. Slipway does not take over running kOps clusters, and has left it alone.",
              "Build a new cluster under another name and move the workloads, or run kOps's `kops delete cluster` first."));
    }
    return keys.stream()
        .findAny()
        .map(
            _ ->
                Finding.warning(
                    "kops-spec-found",
                    grounds.name(),
                    place + " holds kOps's spec of a cluster of this name, which was never built.",
                    "Do not let kOps build it: the two would share names."));
  }

  private static StoreUrl.Bucket bucket(Grounds grounds) {
    if (grounds.store().url() instanceof StoreUrl.Bucket bucket) {
      return bucket;
    }
    throw new Failure(
        Finding.error(
            "store-cannot-boot",
            grounds.store().url().toString(),
            "Instances fetch their boot files from the store, and cannot read a folder of this machine.",
            "Name a bucket as s3://BUCKET, with --state, in KOPS_STATE_STORE or in configBase."));
  }
}
