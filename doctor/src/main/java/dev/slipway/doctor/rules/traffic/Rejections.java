package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Complaints;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Setting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Calls that reach a ready server, which does not know the path or does not accept the credentials.
 */
final class Rejections implements Rule {
  private static final Pattern NO_PATH =
      Pattern.compile(
          "(?i)\\b404 (?:page )?not found|(?:status(?: code)?|returned(?: error)?|http)[ :=]{1,3}404\\b");
  private static final Pattern NO_LOGIN =
      Pattern.compile(
          "(?i)unauthorized|(?:status(?: code)?|returned(?: error)?|http)[ :=]{1,3}401\\b|authentication (?:failed|required)|access denied for user|wrongpass|invalid (?:password|credentials)");
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i)pass(?:word|wd)?$|token$|secret$|key$");
  private static final Pattern URL = Pattern.compile("://([\\w.-]++)(?::\\d++)?(/[\\w./-]*+)");

  /**
   * @param source as in a sentence; equal for two variables only if their values must be
   */
  private record Credential(String variable, String source, boolean literal) {
    @Override
    public String toString() {
      return variable + " from " + source;
    }
  }

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (FailedCall call : FailedCalls.in(cluster)) {
      if (call.failure() == Failure.ANSWERED && Complaints.suffers(cluster, call.container())) {
        call.service().stream()
            .flatMap(service -> Directory.of(cluster).behind(service).stream())
            .filter(
                server ->
                    server.ready() && !cluster.topOwner(server.object()).equals(call.client()))
            .findFirst()
            .flatMap(server -> cause(cluster, call, server))
            .ifPresent(
                cause ->
                    notes.cause(cause.explains(call.pod().ref()).passing().unlessFaultUpstream()));
      }
    }
  }

  private static Optional<Cause> cause(Cluster cluster, FailedCall call, Pod server) {
    return Complaints.of(
            cluster, call.container(), NO_LOGIN.asPredicate().or(NO_PATH.asPredicate()))
        .stream()
        .findFirst()
        .flatMap(
            line ->
                (NO_LOGIN.matcher(line).find()
                        ? login(cluster, call, server)
                        : path(cluster, call, server))
                    .map(cause -> cause.withEvidence(List.of(line))));
  }

  private static Optional<Cause> path(Cluster cluster, FailedCall call, Pod server) {
    return Stream.concat(
            Stream.of(call.line()),
            Setting.of(cluster, call.container()).stream().map(Setting::value))
        .flatMap(text -> URL.matcher(text).results())
        .filter(url -> url.group(1).equals(call.address().host()))
        .findFirst()
        .map(
            url ->
                Cause.of(
                    "path-not-served",
                    call.client(),
                    "%s and asks for the path %s, but %s, which is ready, answers 404 Not Found: it does not serve that path."
                        .formatted(
                            call.sentence(), url.group(2), cluster.topOwner(server.object())),
                    "Correct the path in %s, or run a version of the server that has it."
                        .formatted(call.setting())));
  }

  /** Without an address in the log, only settings on both sides show which server is meant. */
  private static Optional<Cause> login(Cluster cluster, FailedCall call, Pod server) {
    List<Credential> offered = credentials(call.container()).toList();
    List<Credential> expected =
        server.containers().stream().flatMap(Rejections::credentials).toList();
    if (expected.isEmpty() || (offered.isEmpty() && !call.named())) {
      return Optional.empty();
    }
    Ref owner = cluster.topOwner(server.object());
    String refusal = "%s, but %s rejects its credentials.".formatted(call.sentence(), owner);
    Optional<Credential> shared =
        offered.stream()
            .filter(
                it ->
                    !it.literal()
                        && expected.stream().anyMatch(other -> other.source().equals(it.source())))
            .findFirst();
    if (shared.isPresent()) {
      return Optional.of(
          Cause.of(
              "credentials-rejected",
              owner,
              "%s Both read %s, so the server may still hold an older value: from before a change of the Secret, or stored in its data."
                  .formatted(refusal, shared.get().source()),
              "Run `kubectl rollout restart %s`. If it keeps the password with its data, change it there."
                  .formatted(owner.arguments())));
    }
    return Optional.of(
        Cause.of(
            "credentials-rejected",
            call.client(),
            "%s The client %s, while the server takes %s, so they most likely differ."
                .formatted(
                    refusal,
                    offered.isEmpty()
                        ? "has no password in its env"
                        : "takes " + Prose.list(offered),
                    Prose.list(expected)),
            "Let both read the password from one Secret: `kubectl edit %s`."
                .formatted(call.client().arguments())));
  }

  private static Stream<Credential> credentials(Container container) {
    return Json.items(container.spec().path("env"))
        .filter(variable -> CREDENTIAL.matcher(Json.text(variable.path("name"))).find())
        .map(
            variable -> {
              JsonNode key = variable.at("/valueFrom/secretKeyRef");
              String source =
                  key.isObject()
                      ? "key %s of %s"
                          .formatted(
                              Json.text(key.path("key")),
                              Ref.of(
                                  Kinds.SECRET,
                                  container.pod().namespace(),
                                  Json.text(key.path("name"))))
                      : "its own env";
              return new Credential(Json.text(variable.path("name")), source, !key.isObject());
            });
  }
}
