package dev.slipway.cli.hosts;

import dev.slipway.cli.output.Report;
import dev.slipway.cluster.check.Checks;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.hosts.adopt.Remarks;
import dev.slipway.hosts.build.Batch;
import dev.slipway.hosts.build.Orders;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.observe.Custody;
import dev.slipway.hosts.observe.Leaver;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Observer;
import dev.slipway.hosts.observe.Site;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The options by which hosts are removed and upgraded. */
final class CourseOptions {
  @Option(
      names = "--remove",
      split = ",",
      paramLabel = "HOST",
      description = "Agree to drain, remove and reset this host, even if the file still lists it.")
  List<String> remove = new ArrayList<>();

  @Option(
      names = "--remove-etcd",
      split = ",",
      paramLabel = "HOST",
      description = "Agree that this host, which stays in the cluster, stops running etcd.")
  List<String> removeEtcd = new ArrayList<>();

  /** For kk's commands, whose names promise less than an apply does. */
  enum Scope {
    ALL,
    SCALING,
    REMOVING
  }

  @Option(names = "--scope", hidden = true)
  Scope scope = Scope.ALL;

  @Option(
      names = "--max-unavailable",
      paramLabel = "N|N%%",
      converter = BatchSize.class,
      description = "How many workers an upgrade drains at once. Default: 10%%, and at least one.")
  Batch batch = Batch.USUAL;

  @Option(
      names = "--drain-timeout",
      paramLabel = "TIME",
      description = "How long the pods may take to leave a host. Default: 15m.")
  Duration drainTimeout = Orders.DRAIN_TIMEOUT;

  @Option(
      names = Remarks.MOVE,
      arity = "0..1",
      split = ",",
      paramLabel = "HOST",
      description =
          "Drain these nodes, or all that run Docker, one at a time, and give them containerd.")
  @Nullable List<String> moves;

  static final class BatchSize implements ITypeConverter<Batch> {
    @Override
    public Batch convert(String text) {
      return Batch.parse(text)
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "write a number of workers, such as 2, or a share, such as 25%"));
    }
  }

  /** In a Fleet a host goes by CLUSTER/HOST, since most files call theirs alike. */
  void requireClusterNames(Described fleet, Function<String, ParameterException> wrongUsage) {
    List<String> clusters =
        fleet.clusters().stream().map(it -> it.inventory().spec().name()).toList();
    if (!Stream.concat(remove.stream(), removeEtcd.stream())
        .allMatch(host -> clusters.stream().anyMatch(it -> host.startsWith(it + "/")))) {
      throw wrongUsage.apply(
          "With a Fleet, --remove and --remove-etcd take CLUSTER/HOST. Its clusters on hosts are: "
              + Prose.list(clusters)
              + ".");
    }
  }

  /** Without the hosts that are named as another cluster's. */
  CourseOptions on(String cluster) {

    UnaryOperator<List<String>> own =
        hosts ->
            hosts.stream()
                .filter(it -> !it.contains("/") || it.startsWith(cluster + "/"))
                .map(it -> it.substring(it.indexOf('/') + 1))
                .toList();
    CourseOptions narrowed = new CourseOptions();
    narrowed.remove = own.apply(remove);
    narrowed.removeEtcd = own.apply(removeEtcd);
    narrowed.scope = scope;
    return narrowed;
  }

  boolean namesHosts() {
    return !remove.isEmpty() || !removeEtcd.isEmpty();
  }

  /** Less the hosts to remove. Their logins stay, to reset them by. */
  Inventory without(Inventory described, KnownClusters known) {
    ClusterSpec spec = described.spec();
    // KubeKey's scripts delete one node after another, and never edit the file.
    Optional<KnownCluster> cluster =
        known
            .find(spec.name())
            .filter(it -> scope == Scope.REMOVING && !it.hostsMissingFrom(spec).equals(it.hosts()));
    ClusterSpec rest =
        spec.withHosts(
            spec.hosts().stream()
                .filter(
                    host ->
                        host.roles().isEmpty()
                            || (!remove.contains(host.name())
                                && cluster.stream()
                                    .allMatch(
                                        it ->
                                            it.hosts().stream()
                                                .anyMatch(
                                                    member -> member.name().equals(host.name())))))
                .toList());
    if (rest.hosts().size() == spec.hosts().size()) {
      return described;
    }
    List<Finding> errors =
        rest.hosts().isEmpty()
            ? List.of(
                Finding.error(
                    "control-plane-missing",
                    "--remove",
                    "No host would be left.",
                    "To remove the whole cluster, run `slipway delete`."))
            : Checks.of(rest, LocalDate.now(ZoneOffset.UTC)).stream()
                .filter(finding -> finding.code().endsWith("-missing") && finding.isError())
                .map(
                    finding ->
                        finding.adding(
                            List.of("That is so once %s has gone.".formatted(Prose.list(remove)))))
                .toList();
    if (!errors.isEmpty()) {
      throw new Failure(errors);
    }
    return described.with(rest);
  }

  /**
   * The hosts to remove. One that is gone already is no error, so that the command can be run
   * again.
   */
  Set<String> removals(Report report, Site site, Custody custody) {
    List<String> members =
        custody.cluster().stream()
            .flatMap(cluster -> cluster.hosts().stream())
            .map(KnownCluster.Member::name)
            .toList();
    for (String host : remove) {
      if (!members.contains(host)) {
        report.add(
            Finding.warning(
                "remove-unused",
                "--remove " + host,
                "The cluster has no host of that name.",
                Spelling.nearest(host, members)
                    .map(meant -> "If it was not removed before: did you mean '" + meant + "'?")
                    .orElse("Leave it out.")));
      } else if (site.inventory().logins().containsKey(host)
          && site.inventory().spec().hosts().stream().noneMatch(it -> it.name().equals(host))) {
        report.add(
            Finding.warning(
                "host-still-in-file",
                host,
                "The file still lists %s.".formatted(host),
                "Take it out, or the next `apply` adds it again."));
      }
    }
    return Set.copyOf(remove);
  }

  /**
   * Throws unless the user agrees to each host that goes. {@code --yes} alone does not: a file may
   * be an old one.
   */
  void requireConsent(Report report, Observation seen, boolean yes) {
    List<String> hosts =
        seen.turnover().leavers().stream()
            .map(Leaver::name)
            .filter(host -> !remove.contains(host))
            .toList();
    List<String> members =
        seen.turnover().etcd().resigning().stream()
            .map(Host::name)
            .filter(host -> !removeEtcd.contains(host))
            .toList();
    List<String> all =
        Stream.concat(hosts.stream(), members.stream().map(host -> "the etcd member on " + host))
            .toList();
    if (all.isEmpty()) {
      return;
    }
    report.showFindings();
    if (yes || !report.ask("Remove %s from the cluster for good?".formatted(Prose.list(all)))) {
      ClusterSpec spec = seen.blueprint().spec();
      throw new Failure(
          Stream.concat(
                  hosts.stream().map(host -> Observer.unconsented(spec, host)),
                  members.stream()
                      .map(
                          host ->
                              spec.origins()
                                  .place(
                                      Finding.error(
                                          "etcd-member-removed",
                                          host,
                                          "%s is no longer in the file's etcd group, and Slipway was not told to remove its member."
                                              .formatted(host),
                                          "Put it back, or add --remove-etcd %s."
                                              .formatted(Prose.shell(host))),
                                      "roleGroups.etcd")))
              .toList());
    }
  }

  void requireInScope(Observation seen) {
    String name = seen.cluster().name();
    if (scope != Scope.ALL && !seen.upgrades().isEmpty()) {
      throw new Failure(
          Finding.error(
              "upgrade-not-asked",
              name,
              "The file names later releases than the cluster runs, and this command does not upgrade.",
              "Put %s back, or run `slipway apply` to do both."
                  .formatted(seen.blueprint().spec().kubernetes().version())));
    }
    List<String> joining =
        seen.present().nodes().stream()
            .map(Host::name)
            .filter(host -> !seen.state().nodes().containsKey(host))
            .toList();
    if (scope == Scope.REMOVING && !joining.isEmpty()) {
      throw new Failure(
          Finding.error(
              "join-not-asked",
              name,
              "The file lists %s, of which no Node can be seen, and this command adds no host."
                  .formatted(Prose.list(joining)),
              "Take that out of the file, or run `slipway apply --remove`."));
    }
  }

  static void tellOfMore(Report report, Observation seen) {
    if (seen.turnover().postponed()) {
      report.tell(
          "This mends the cluster. Hosts that come, go or are upgraded are planned once it serves.");
    }
  }
}
