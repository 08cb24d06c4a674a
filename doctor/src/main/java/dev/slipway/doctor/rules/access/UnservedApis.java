package dev.slipway.doctor.rules.access;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.RemovedApis;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds programs that need an API which the cluster does not serve today. */
final class UnservedApis implements Rule {
  private static final Pattern NOT_SERVED =
      Pattern.compile(
          "no matches for|could not find the requested resource|have a resource type|if kind is a CRD"
              + "|complete list of server APIs|unable to handle the request|\\b404\\b");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    if (cluster.evidence().served().isEmpty()) {
      return;
    }
    for (Caller caller : Caller.in(cluster)) {
      for (String line : caller.complaints(NOT_SERVED)) {
        Optional<WantedApi> unserved =
            wanted(caller, line).filter(it -> servedIn(cluster, it).isEmpty()).findFirst();
        if (unserved.isPresent()) {
          note(caller, unserved.get(), line, notes);
          break;
        }
      }
    }
  }

  private static Stream<WantedApi> wanted(Caller caller, String line) {
    if (line.contains("404") && !line.contains("/apis/") && !line.contains("requested resource")) {
      return caller
          .apiSettings()
          .flatMap(text -> WantedApi.in(text).stream())
          .filter(it -> !it.group().isEmpty());
    }
    return WantedApi.in(line).stream();
  }

  private static List<String> servedIn(Cluster cluster, WantedApi wanted) {
    return cluster.evidence().served().entrySet().stream()
        .filter(api -> wanted.isIn(api.getKey()))
        .filter(
            api ->
                api.getValue().entrySet().stream()
                    .anyMatch(
                        kind ->
                            wanted.isCalled(kind.getKey())
                                || wanted.noun().equals(kind.getValue())))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static void note(Caller caller, WantedApi wanted, String line, Notes notes) {
    Cluster cluster = caller.cluster();
    Optional<String> down =
        cluster.evidence().unanswered().stream().filter(wanted::isIn).findFirst();
    if (down.isEmpty() || wanted.group().isEmpty()) {
      caller.blame(removed(caller, wanted).orElseGet(() -> undefined(caller, wanted)), line, notes);
      return;
    }
    Kind api = new Kind(down.get(), "");
    notes.link(
        caller.container().pod().ref(),
        Ref.of(Kinds.API_SERVICE, api.version() + "." + api.group()));
    caller.confirm(line, notes);
  }

  private static Optional<Cause> removed(Caller caller, WantedApi wanted) {
    String running = caller.cluster().evidence().version();
    return RemovedApis.ALL.reversed().stream()
        .filter(it -> wanted.isIn(it.kind().apiVersion()) && wanted.isCalled(it.kind().name()))
        .findFirst()
        .map(
            removal ->
                Cause.of(
                        "api-removed",
                        caller.workload(),
                        "%s needs %s in the API version %s, which was removed in Kubernetes %s and is not served by this cluster%s. %s"
                            .formatted(
                                caller.workload(),
                                wanted.noun().isEmpty() ? "kinds" : removal.kind().name(),
                                removal.kind().apiVersion(),
                                removal.release(),
                                running.isEmpty() ? "" : " (" + running + ")",
                                removal.successor().isEmpty()
                                    ? "It has no successor."
                                    : "Its successor is " + removal.successor() + "."),
                        "Upgrade the program (image %s) or its manifests to a release that %s."
                            .formatted(
                                caller.container().image(),
                                removal.successor().isEmpty()
                                    ? "does without it"
                                    : "uses " + removal.successor()))
                    .about(removal.kind().apiVersion()));
  }

  private static Cause undefined(Caller caller, WantedApi wanted) {
    List<String> others = servedIn(caller.cluster(), wanted.inAnyVersion());
    String fact =
        "%s needs %s, which this cluster does not serve".formatted(caller.workload(), wanted);
    if (!others.isEmpty()) {
      return Cause.of(
              "api-version-not-served",
              caller.workload(),
              "%s: it is served only as %s.".formatted(fact, Prose.list(others)),
              "Use a release of the program that knows that version. For a custom kind, you can instead update its CustomResourceDefinition (CRD) to serve the version.")
          .passing();
    }
    return Cause.of(
            "api-not-installed",
            caller.workload(),
            fact + ": its CustomResourceDefinition (CRD) or API service is not installed.",
            "Install the CRDs that the program needs (see `kubectl get crd`), or turn off the feature that uses them.")
        .passing();
  }
}
