package dev.slipway.cli.hosts;

import dev.slipway.aws.site.Audience;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cli.aws.StoreChoice;
import dev.slipway.cli.output.Report;
import dev.slipway.cluster.check.Checks;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Spelling;
import dev.slipway.core.yaml.Document;
import dev.slipway.hosts.addons.Addon;
import dev.slipway.hosts.addons.AddonDemand;
import dev.slipway.hosts.addons.AddonStack;
import dev.slipway.hosts.fixtures.PlannedPods;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.Overrides;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads cluster files. */
public final class FileOptions {
  /** The field that a finding is about. One line may hold several. */
  private record Spot(@Nullable Position position, String key) {
    static Spot of(Finding finding) {
      String path = finding.subject();
      return new Spot(finding.position(), path.substring(path.lastIndexOf('.') + 1));
    }
  }

  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "PATH",
      arity = "1..*",
      description = "A cluster file, or a folder of them. May be repeated.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--accept",
      split = ",",
      paramLabel = "CODE",
      description = "Go on despite errors with this code, where they are judgements.")
  List<String> accept = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The name of the cluster, in place of the file's.")
  String name = "";

  @Option(
      names = "--with-kubernetes",
      paramLabel = "VERSION",
      description = "The version of Kubernetes, in place of the file's.")
  String kubernetesVersion = "";

  @Option(
      names = "--with-kubesphere",
      arity = "0..1",
      paramLabel = "VERSION",
      description = "Give the cluster the default components, if the file asks for none.")
  @Nullable String kubeSphere;

  @Option(names = "--with-local-storage", description = "Give the cluster the StorageClass local.")
  boolean localStorage;

  @Option(names = "--skip-addons", description = "Neither read, install nor remove add-ons.")
  boolean skipAddons;

  @Option(
      names = "--catalog",
      paramLabel = "PATH",
      description = "A catalogue entry of your own, or a folder of them. May be repeated.")
  List<Path> entries = new ArrayList<>();

  @Option(
      names = "--state",
      paramLabel = "URL",
      description =
          "The store of a cluster on AWS. Default: $KOPS_STATE_STORE, else its configBase.")
  String state = "";

  /** The clusters that files describe. */
  public record Clusters(List<Inventory> onHosts, List<AwsCluster> onAws) {}

  /** Calls nothing yet. */
  public AwsSite open(AwsCluster cluster, Map<String, String> environment, Audience audience) {
    AwsSite site =
        AwsSite.open(
            cluster, new StoreChoice(state, environment).of(cluster), environment, audience);
    return skipAddons ? site.withoutAddons() : site;
  }

  /** The codes that the user has accepted. */
  public Set<String> accepted() {
    return accept.stream()
        .map(String::strip)
        .filter(code -> !code.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public boolean skipsAddons() {
    return skipAddons;
  }

  /** Whether an option is given that only a cluster on hosts can follow. */
  boolean shapesHosts() {
    return !name.isEmpty() || kubeSphere != null || localStorage;
  }

  /**
   * Reads and checks the files, and reports what it finds. After an error they describe nothing.
   */
  Described load(Report report, Map<String, String> environment) {
    Described described =
        judge(
            report,
            read(environment, skipAddons),
            false,
            addons ->
                skipsAddons()
                    ? Optional.empty()
                    : Optional.of(new AddonDemand(addons, environment)));
    if (described.isEmpty() && report.findings().stream().noneMatch(Finding::isError)) {
      report.add(
          Finding.error(
              "no-cluster",
              paths.stream().map(Path::toString).collect(Collectors.joining(", ")),
              "The files describe no cluster.",
              "Name a Cluster of KubeKey or kOps, an Inventory with its Config, or a ClusterConfiguration."));
    }
    return described;
  }

  /** Like {@link #load}, for taking things down: what they would run has no bearing on that. */
  Described loadForRemoval(Report report, Map<String, String> environment) {
    Read read = read(environment, true);
    List<Finding> errors =
        read.findings().stream()
            .filter(finding -> finding.isError() && !finding.judgement())
            .toList();
    if (!errors.isEmpty() || (read.size() != 1 && read.folder().isEmpty())) {
      return load(report, environment);
    }
    return Described.of(read, this::catalogue, _ -> Optional.empty(), _ -> {});
  }

  /** The clusters on hosts, to be examined. */
  public List<Inventory> loadHosts(Report report, Map<String, String> environment) {
    return loadClusters(report, environment).onHosts();
  }

  /** The clusters of both kinds, to be examined. */
  public Clusters loadClusters(Report report, Map<String, String> environment) {
    Described described = loadForRemoval(report, environment);
    if (described.clusters().isEmpty()
        && described.onAws().isEmpty()
        && !described.alone().isEmpty()) {
      report.add(
          Finding.error(
              "no-cluster",
              "ClusterConfiguration",
              "The files name no hosts.",
              "Name a KubeKey Cluster, or use --kubeconfig in place of -f."));
    }
    return new Clusters(
        described.clusters().stream().map(Described.Cluster::inventory).toList(),
        described.onAws());
  }

  /** Like {@link #load}, for work that logs in nowhere and can do without a cluster. */
  Described loadOffline(Report report, Map<String, String> environment) {
    return judge(
        report,
        read(environment, skipAddons).withoutCredentials(),
        true,
        addons -> unfetched(addons, report));
  }

  /** For work that logs in to no host, and fetches add-ons. */
  Described loadToPack(List<Document> documents, Report report, Map<String, String> environment) {
    return judge(
        report,
        Read.of(documents, paths, List.of(), environment, overrides(skipAddons))
            .withoutCredentials(),
        false,
        addons -> Optional.of(new AddonDemand(addons, environment)));
  }

  private static Optional<Demand> unfetched(List<Addon> addons, Report report) {
    Resolution preview = AddonStack.preview(addons);
    preview.findings().stream().filter(finding -> !finding.isError()).forEach(report::add);
    return preview.components().isEmpty()
        ? Optional.empty()
        : Optional.of(Demand.of(new Stack(AddonStack.OWNER, preview.components())));
  }

  private Catalogue catalogue() {
    return Catalogue.builtIn().with(entries);
  }

  private Read read(Map<String, String> environment, boolean withoutAddons) {
    return Read.of(paths, environment, overrides(withoutAddons));
  }

  private Overrides overrides(boolean withoutAddons) {
    return new Overrides(
        name, kubernetesVersion, Optional.ofNullable(kubeSphere), localStorage, withoutAddons);
  }

  /** Only the hosts can tell whether an old release is that of a cluster to adopt. */
  private static Stream<Finding> checks(ClusterSpec spec, LocalDate today, boolean offline) {
    return Checks.of(spec, today).stream()
        .filter(finding -> offline || !Checks.isForNewClustersOnly(finding, spec))
        .map(
            finding ->
                Checks.isForNewClustersOnly(finding, spec)
                    ? finding
                        .adding(
                            List.of(
                                "If the hosts run this cluster already, `plan` and `apply` adopt it."))
                        .asJudgement()
                    : finding);
  }

  private Described judge(
      Report report, Read all, boolean offline, Function<List<Addon>, Optional<Demand>> addons) {
    KubeKeyFiles.Result read = all.onHosts();
    List<Finding> findings = new ArrayList<>(all.findings());
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    Set<Spot> unreadable =
        findings.stream().filter(Finding::isError).map(Spot::of).collect(Collectors.toSet());
    read.clusters().stream()
        .flatMap(cluster -> checks(cluster.spec(), today, offline))
        // The checks would only judge the stand-in for a value that could not be read.
        .filter(finding -> !unreadable.contains(Spot.of(finding)))
        .forEach(findings::add);
    if (findings.stream().allMatch(finding -> !finding.isError() || finding.judgement())) {
      read.clusters().forEach(cluster -> findings.addAll(PlannedPods.check(cluster.spec())));
    }
    if (!name.isEmpty() && read.clusters().size() > 1) {
      findings.add(
          Finding.error(
              "name-ambiguous",
              "--name",
              "The files describe " + read.clusters().size() + " clusters, and --name is for one.",
              "Name one file, or leave out --name."));
    }
    read.clusters().stream()
        .flatMap(cluster -> AddonStack.preview(cluster.addons()).findings().stream())
        .filter(Finding::isError)
        .forEach(findings::add);
    Described described = Described.of(all, this::catalogue, addons, findings::add);
    Set<String> accepted = accepted();
    findings.replaceAll(finding -> finding.unless(accepted));
    findings.sort(
        Comparator.comparing(
            Finding::position,
            Comparator.nullsLast(
                Comparator.comparing(Position::file).thenComparingInt(Position::line))));
    findings.forEach(report::add);
    // Only at the end is it known what a code overruled, since preflight has judgements too.
    report.atEnd(() -> accepted.forEach(code -> review(code, report)));
    return findings.stream().anyMatch(Finding::isError) ? Described.NOTHING : described;
  }

  private static void review(String code, Report report) {
    List<Finding> all = report.findings();
    List<Finding> named = all.stream().filter(finding -> finding.code().equals(code)).toList();
    String subject = "--accept " + code;
    if (named.isEmpty()) {
      List<String> open = all.stream().filter(Finding::judgement).map(Finding::code).toList();
      report.add(
          Finding.warning(
              "accept-unused",
              subject,
              "No finding of this run has that code, so it overrules nothing.",
              Spelling.nearest(code, open)
                  .map(meant -> "Did you mean '" + meant + "'?")
                  .orElse("Leave it out.")));
    } else if (named.stream().anyMatch(finding -> finding.isError() && !finding.judgement())) {
      report.add(
          Finding.warning(
              "accept-refused",
              subject,
              "That error is not a judgement, so it cannot be overruled.",
              "Follow the error's own fix."));
    }
  }
}
