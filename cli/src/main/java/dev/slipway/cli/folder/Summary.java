package dev.slipway.cli.folder;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.cli.output.Report;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.plan.Standing;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.LocalSite;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The last words of a plan, and of an {@code apply}. */
final class Summary {
  @JsonInclude(JsonInclude.Include.ALWAYS)
  private record Member(
      String name,
      String mode,
      @JsonInclude(JsonInclude.Include.ALWAYS) boolean ready,
      String kubernetes) {}

  @JsonInclude(JsonInclude.Include.ALWAYS)
  private record Placed(String object, List<String> clusters) {}

  private record Built(String name, String outcome) {}

  @JsonInclude(JsonInclude.Include.ALWAYS)
  private record Whole(
      String name,
      String kubeconfig,
      List<Built> clusters,
      List<Member> members,
      List<Placed> objects) {}

  private final Setting setting;
  private final HubSite site;
  private List<Member> members = List.of();
  private List<Placed> objects = List.of();

  Summary(Setting setting, HubSite site) {
    this.setting = setting;
    this.site = site;
  }

  /** Ends the plan, and returns whether it is empty. */
  static boolean total(Setting setting, List<Build> clusters, List<Change> onHub) {
    List<Boolean> removes =
        Stream.concat(
                clusters.stream()
                    .filter(Build::isPlanned)
                    .flatMap(it -> it.changes().stream())
                    .map(it -> it.removal()),
                onHub.stream().map(Change::removal))
            .toList();
    long removals = removes.stream().filter(Boolean::booleanValue).count();
    String none =
        setting.report().failed()
            ? "nothing to change in what could be planned."
            : "nothing to change.";
    setting.tell(
        "Fleet %s: ".formatted(setting.fleet().name())
            + (removes.isEmpty()
                ? none
                : Prose.count(removes.size(), "change")
                    + " in all"
                    + (removals == 0 || setting.verb() == Verb.DELETE
                        ? "."
                        : ", among them " + Prose.count(removals, "removal") + ".")));
    return removes.isEmpty();
  }

  void members(List<Cluster> stored) {
    members =
        setting.fleet().members().stream()
            .map(
                member -> {
                  Optional<Cluster> cluster =
                      stored.stream().filter(it -> it.name().equals(member.name())).findFirst();
                  return new Member(
                      member.name(),
                      member.mode(),
                      cluster.filter(Cluster::ready).isPresent(),
                      cluster.map(it -> it.status().kubernetesVersion()).orElse(""));
                })
            .toList();
  }

  void objects(Map<Ref, Standing> standings) {
    objects =
        standings.entrySet().stream()
            .flatMap(
                it ->
                    it.getValue() instanceof Standing.Settled(List<String> clusters)
                            && !clusters.isEmpty()
                        ? Stream.of(new Placed(it.getKey().toString(), clusters))
                        : Stream.empty())
            .toList();
  }

  void conclude(List<Build> clusters, boolean quiet) {
    Report report = setting.report();
    String name = setting.fleet().name();
    report.field(
        "fleet",
        new Whole(
            name,
            site.kubeconfig().map(String::valueOf).orElse(""),
            clusters.stream()
                .map(
                    it ->
                        new Built(
                            it.name(),
                            it.succeeded() ? "done" : it.failed() ? "failed" : "skipped"))
                .toList(),
            members,
            objects));
    if (!members.isEmpty()) {
      report.line("");
      report.table(
          List.of("MEMBER", "MODE", "READY", "KUBERNETES"),
          members.stream()
              .map(it -> List.of(it.name(), it.mode(), it.ready() ? "yes" : "no", it.kubernetes()))
              .toList());
    }
    if (!objects.isEmpty()) {
      report.line("");
      report.table(
          List.of("OBJECT", "READY ON"),
          objects.stream().map(it -> List.of(it.object(), Prose.list(it.clusters()))).toList());
    }
    report.line("");
    if (report.failed()) {
      report.closingLine(
          "%s is not yet as its folder says. Mend the errors, and run the same command again."
              .formatted(name));
    } else {
      report.line(
          "%s is as its folder says.%s".formatted(name, quiet ? " Nothing was changed." : ""));
      site.kubeconfig().map(this::nextStep).ifPresent(report::line);
    }
  }

  private String nextStep(Path kubeconfig) {
    String name = setting.fleet().name();
    if (site instanceof LocalSite) {
      return "Try: slipway kubectl get clusters";
    }
    return setting.folder().names().containsValue(name)
        ? "Its hub's kubeconfig is " + kubeconfig
        : "Get its hub's kubeconfig with: slipway kubeconfig " + name;
  }
}
