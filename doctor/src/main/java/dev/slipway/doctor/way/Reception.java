package dev.slipway.doctor.way;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Judges how a trusted server received the user. */
record Reception(Walk walk, Settings settings) {
  static final String NOT_READY = "server-not-ready";

  Optional<Cause> blockage() {
    Walk.Answer answer = walk.answer();
    if (answer == null) {
      return Optional.ofNullable(walk.login())
          .map(Walk.Login::fault)
          .map(
              fault ->
                  walk.cause(
                          fault.code(),
                          fault.message(),
                          fault.fix().isEmpty() ? settings.renewal() : fault.fix())
                      .withEvidence(fault.evidence()));
    }
    // A server that cannot read etcd cannot check a token either.
    if (!answer.failedChecks().isEmpty()) {
      return Optional.of(notReady(answer.failedChecks()));
    }
    if (answer.status() == 401) {
      return Optional.of(rejected());
    }
    if (answer.status() >= 500 || answer.status() == 429) {
      return Optional.of(failing(answer));
    }
    if (!answer.kubernetes()) {
      return Optional.of(stranger(answer));
    }
    return walk.arrived() ? Optional.empty() : Optional.of(forbidden(answer));
  }

  private Cause notReady(List<String> checks) {
    boolean etcd = checks.stream().anyMatch(check -> check.startsWith("etcd"));
    return walk.cause(
            NOT_READY,
            "The API server at %s runs, but fails its readiness checks %s."
                    .formatted(url(), Prose.list(checks))
                + (etcd
                    ? " It cannot use etcd, which is down, too slow, or has lost its quorum."
                    : ""),
            etcd
                ? "Bring a majority of etcd's members back, and check their disks; `slipway doctor -f FILE` looks at a cluster's hosts."
                : "If it is not just starting or stopping, read the API server's log for those checks.")
        .passing();
  }

  private Cause failing(Walk.Answer answer) {
    return walk.cause(
            "server-failing",
            answer.kubernetes()
                ? "The API server at %s answers with HTTP %s: %s."
                    .formatted(url(), answer.status(), Prose.quote(answer.words()))
                : "%s answers with HTTP %s, not in the words of Kubernetes: a load balancer or proxy has no API server behind it that takes the call."
                    .formatted(url(), answer.status()),
            "Check the API server's log, and whatever forwards to it.")
        .passing();
  }

  private Cause stranger(Walk.Answer answer) {
    boolean plain = url().regionMatches(true, 0, "http:", 0, "http:".length());
    return walk.cause(
        "not-kubernetes",
        "%s does not answer like a Kubernetes API server: /api gives HTTP %s%s."
            .formatted(
                url(),
                answer.status(),
                answer.words().isEmpty() ? "" : " from " + Prose.quote(answer.words())),
        (plain
                ? "Begin %s with https://, and check its port."
                : "Correct the host, port and path of %s.")
            .formatted(settings.address()));
  }

  private Cause forbidden(Walk.Answer answer) {
    return answer.words().contains("system:anonymous")
        ? rejected()
        : walk.cause(
            "user-forbidden",
            "%s lets this user not even list its APIs: %s."
                .formatted(url(), Prose.quote(answer.words())),
            "Have an administrator bind a role to the user, or use other credentials.");
  }

  Cause rejected() {
    Walk.Login login = walk.login();
    if (login != null && login.certificate() != null) {
      return certificate(login.certificate(), login.foreign());
    }
    if (login != null && login.token()) {
      return token(login);
    }
    return walk.cause(
        "credentials-missing",
        "%s takes no anonymous calls, and is sent neither a token nor a client certificate."
            .formatted(url()),
        settings.renewal());
  }

  private Cause certificate(Paper paper, boolean foreign) {
    String it = "The client certificate " + paper.subject();
    if (serverTime().isAfter(paper.end())) {
      return walk.cause(
          "client-certificate-expired",
          "%s expired at %s, so %s rejects it.%s".formatted(it, paper.until(), url(), skew()),
          settings.renewal());
    }
    if (serverTime().isBefore(paper.start())) {
      return walk.cause(
              "certificate-not-yet-valid",
              "%s is valid only from %s, and the server's clock says %s."
                  .formatted(it, paper.from(), serverTime()),
              "Set the clocks of the server and of the issuer right.")
          .passing();
    }
    return foreign
        ? walk.cause(
            "client-certificate-foreign",
            "%s is signed by another CA, %s, than the server's %s, and %s rejects it. It is from another cluster, or from before this one was built again."
                .formatted(it, paper.issuer(), Prose.list(walk.trust().authorities()), url()),
            settings.renewal())
        : walk.cause(
            "client-certificate-rejected",
            "%s is in date, but %s rejects it: the server checks clients against another CA, or a load balancer ends TLS before it."
                .formatted(it, url()),
            settings.renewal());
  }

  private Cause token(Walk.Login login) {
    String it = login.tokenSubject().isEmpty() ? "token" : "token of " + login.tokenSubject();
    return Times.of(login.tokenExpiry()).filter(serverTime()::isAfter).isPresent()
        ? walk.cause(
            "token-expired",
            "The %s expired at %s, so %s rejects it.%s"
                .formatted(it, login.tokenExpiry(), url(), skew()),
            settings.renewal())
        : walk.cause(
            "token-rejected",
            "%s rejects the %s: it was revoked, its account was deleted, or it is for another cluster."
                .formatted(url(), it),
            settings.renewal());
  }

  private Instant serverTime() {
    return Optional.ofNullable(walk.answer())
        .flatMap(answer -> Times.of(answer.time()))
        .orElse(walk.now());
  }

  private String skew() {
    Duration ahead = Duration.between(walk.now(), serverTime());
    return ahead.toMinutes() < 2
        ? ""
        : " The server's clock is %s ahead of this machine's.".formatted(Prose.span(ahead));
  }

  private String url() {
    return walk.route().url();
  }
}
