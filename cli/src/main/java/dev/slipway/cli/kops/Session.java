package dev.slipway.cli.kops;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Shelf;
import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cli.aws.StoreChoice;
import dev.slipway.cli.aws.Terminal;
import dev.slipway.cli.output.Invocation;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One command's run: which store and which cluster it means, and how it reads and writes the
 * manifests.
 */
final class Session implements AutoCloseable {
  private final KopsCommand options;
  private final Invocation invocation;
  private final Report report;
  private @Nullable Aws aws;
  private @Nullable Shelf shelf;

  Session(KopsCommand options, Invocation invocation, Report report) {
    this.options = options;
    this.invocation = invocation;
    this.report = report;
  }

  Report report() {
    return report;
  }

  Map<String, String> environment() {
    return invocation.environment();
  }

  /** Slipway's own folder. */
  Path home() {
    return invocation.home();
  }

  Path userHome() {
    return Path.of(environment().getOrDefault("HOME", System.getProperty("user.home")));
  }

  Shelf shelf() {
    if (shelf == null) {
      StoreUrl url =
          storeUrl()
              .orElseThrow(
                  () ->
                      new Failure(
                          Finding.error(
                              "store-missing",
                              "--state",
                              "No state store is named.",
                              "Add --state s3://BUCKET, or set KOPS_STATE_STORE.")));
      shelf = new Shelf(store(url));
    }
    return shelf;
  }

  /** The way to a built cluster's API. Its keys may be in another store than its manifests. */
  Endpoint endpoint(String cluster, Duration admin) {
    StoreUrl named = shelf().store().url();
    Optional<Kept> kept = shelf().find(cluster);
    StoreUrl url =
        kept.stream()
            .flatMap(Session::read)
            .findFirst()
            .map(read -> AwsSite.storeOf(read, named))
            .orElse(named);
    try {
      return AwsSite.endpoint(store(url), cluster, admin);
    } catch (Failure failure) {
      if (kept.isEmpty()) {
        shelf().refuseKops(cluster);
      }
      throw failure;
    }
  }

  /** Whatever its mistakes; none if it is for another cloud. */
  static Stream<AwsCluster> read(Kept kept) {
    return kept.read(List.of(), today()).clusters().stream();
  }

  /** What a new Cluster says of its store; "" if none is named. */
  String configBase(String cluster) {
    return storeUrl().map(url -> url.locate(cluster)).orElse("");
  }

  /** The cluster that the line or the environment names; "" if neither does. */
  String named(String argument) {
    if (!argument.isEmpty() && !options.name.isEmpty() && !argument.equals(options.name)) {
      throw new Failure(
          Finding.error(
              "cluster-unclear",
              "--name",
              "The argument and --name name different clusters.",
              "Give one of the two."));
    }
    return Stream.of(argument, options.name, environment().getOrDefault("KOPS_CLUSTER_NAME", ""))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** As {@link #named}, and else kubectl's current context. */
  String name(String argument) {
    String name = named(argument);
    if (name.isEmpty()) {
      name = currentContext();
      if (name.isEmpty()) {
        throw unnamed();
      }
      report.note("Using the cluster of kubectl's context: " + name);
    }
    return name;
  }

  static Failure unnamed() {
    return new Failure(
        Finding.error(
            "cluster-unnamed",
            "--name",
            "No cluster is named.",
            "Add --name NAME, or set KOPS_CLUSTER_NAME."));
  }

  Kept kept(String argument) {
    return shelf().get(name(argument)).accepting(Set.copyOf(options.accept));
  }

  /** Checks manifests that are to be stored, and throws at an error. */
  Kept checked(Kept kept, List<Document> sources) {
    KopsFiles.Result read = kept.accepting(Set.copyOf(options.accept)).read(sources, today());
    read.findings().stream().map(Kept::whenStoring).forEach(report::add);
    List<Finding> errors =
        read.findings().stream().map(Kept::whenStoring).filter(Finding::isError).toList();
    if (!errors.isEmpty()) {
      throw new Failure(errors);
    }
    // Only the codes that overrule something are kept, lest one hide a later mistake.
    Set<String> used =
        read.findings().stream()
            .map(Finding::code)
            .filter(code -> kept.accepted().contains(code) || options.accept.contains(code))
            .collect(Collectors.toSet());
    return new Kept(kept.name(), kept.manifests(), used, kept.version())
        .withRangesOf(read.clusters().getFirst());
  }

  Kept save(Kept kept, List<Document> sources) {
    return shelf().put(checked(kept, sources));
  }

  /** For work that changes the cluster, which all findings bear on. */
  AwsSite site(Kept kept) {
    KopsFiles.Result read = kept.read(List.of(), today());
    read.findings().forEach(report::add);
    return open(read.orThrow(Set.of()).getFirst(), kept);
  }

  /**
   * For looking at the cluster and deleting it, which manifests that are unfinished or unwise must
   * not hinder.
   */
  AwsSite siteAsItIs(Kept kept) {
    KopsFiles.Result read = kept.read(List.of(), today());
    List<Finding> errors =
        read.findings().stream()
            .map(Kept::whenStoring)
            .filter(finding -> finding.isError() && !finding.judgement())
            .toList();
    if (!errors.isEmpty()) {
      throw new Failure(errors);
    }
    return open(read.clusters().getFirst(), kept);
  }

  static LocalDate today() {
    return LocalDate.now(ZoneOffset.UTC);
  }

  @Override
  public void close() {
    if (aws != null) {
      aws.close();
    }
  }

  private Store store(StoreUrl url) {
    return Store.at(
        url,
        () -> {
          if (aws == null) {
            aws = Aws.of(environment());
          }
          return aws.s3();
        });
  }

  /** Whoever changes something here has said --yes. */
  private AwsSite open(AwsCluster cluster, Kept kept) {
    return AwsSite.open(
        cluster,
        shelf().store().url(),
        environment(),
        new Terminal(report, new Plans(report), kept.accepted(), true));
  }

  private Optional<StoreUrl> storeUrl() {
    return new StoreChoice(options.state, environment()).named().or(this::storeOfSettings);
  }

  private Optional<StoreUrl> storeOfSettings() {
    Path file = userHome().resolve(".kops.yaml");
    return Stream.of(file)
        .filter(Files::exists)
        .flatMap(it -> Yaml.read(it).stream())
        .flatMap(document -> Json.stringMap(document.root()).entrySet().stream())
        .filter(entry -> entry.getKey().equalsIgnoreCase("kops_state_store"))
        .findFirst()
        .map(entry -> StoreUrl.parse(entry.getValue(), file.toString()));
  }

  private String currentContext() {
    try {
      return Kubeconfig.fromEnvironment(environment()).currentContext();
    } catch (Failure _) {
      return "";
    }
  }
}
