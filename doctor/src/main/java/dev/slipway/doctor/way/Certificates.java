package dev.slipway.doctor.way;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges the server's certificate, and warns of any on the way that ends soon. */
record Certificates(Walk walk, Settings settings) {
  private static final String RENEW =
      "Renew it and restart the API server; with kubeadm, run `kubeadm certs renew all` on each control-plane node.";
  private static final String ROTATE =
      "Issue a new CA certificate, and give it to the servers and to every client.";

  Cause untrusted(Walk.Halt halt) {
    Walk.Trust trust = walk.trust();
    if (!trust.authorities().isEmpty() && trust.signer() == null && !trust.shown().isEmpty()) {
      return otherAuthority(trust.shown().getLast());
    }
    return papers()
        .filter(paper -> !paper.validAt(walk.now()))
        .findFirst()
        .map(this::outOfDate)
        .orElseGet(
            () ->
                walk.cause(
                    "authority-unknown",
                    trust.authorities().isEmpty()
                        ? "The certificate of %s is issued by %s, which this machine does not trust, and no CA is given."
                            .formatted(
                                url(),
                                trust.shown().isEmpty() ? "a CA" : trust.shown().getLast().issuer())
                        : "The certificate of %s is not accepted: %s."
                            .formatted(url(), Prose.quote(halt.words())),
                    "Set %s to the cluster's CA.".formatted(settings.authority())));
  }

  private Cause otherAuthority(Paper last) {
    List<Paper> given = walk.trust().authorities();
    boolean namesake = given.stream().anyMatch(paper -> paper.subject().equals(last.issuer()));
    return walk.cause(
        "authority-differs",
        "The certificate of %s, %s, is signed by another CA, %s, than the trusted %s. %s"
            .formatted(
                url(),
                last,
                last.issuer(),
                Prose.list(given),
                namesake
                    ? "The names are equal but the keys are not: the cluster was built again, or its CA was made anew."
                    : "The address leads to another cluster, or something on the way ends TLS."),
        "If this is the right cluster, fetch its kubeconfig again, or set %s to its present CA. Otherwise correct %s."
            .formatted(settings.authority(), settings.address()));
  }

  private Cause outOfDate(Paper paper) {
    if (walk.now().isBefore(paper.start())) {
      return walk.cause(
              "certificate-not-yet-valid",
              "The %s is valid only from %s, and this machine's clock says %s: this clock is behind, or the issuer's was ahead, by at least %s."
                  .formatted(
                      role(paper),
                      paper.from(),
                      walk.taken(),
                      Prose.span(Duration.between(walk.now(), paper.start()))),
              "Set both clocks right, as with `timedatectl set-ntp true`, and renew the certificate if the issuer's was wrong.")
          .passing();
    }
    return walk.cause(
        isOwn(paper) ? "server-certificate-expired" : "authority-expired",
        "The %s expired at %s, %s ago by this machine's clock."
            .formatted(
                role(paper), paper.until(), Prose.span(Duration.between(paper.end(), walk.now()))),
        isOwn(paper) ? RENEW : ROTATE);
  }

  Cause otherName() {
    List<String> names =
        walk.trust().shown().stream().limit(1).flatMap(own -> own.names().stream()).toList();
    String wanted = walk.trust().name();
    List<String> ways = new ArrayList<>();
    names.stream()
        .filter(Addresses::travels)
        .findFirst()
        .ifPresent(name -> ways.add("use %s in %s".formatted(name, settings.address())));
    names.stream()
        .filter(name -> settings.namesServer() && !name.startsWith("*"))
        .findFirst()
        .ifPresent(
            name ->
                ways.add(
                    "keep the address and set `tls-server-name: %s` beside it".formatted(name)));
    return walk.cause(
            "certificate-other-names",
            "The certificate of %s is not for %s. It names %s."
                .formatted(
                    url(), wanted, names.isEmpty() ? "no host" : "only " + Prose.list(names)),
            "Add %s to the certificate's names (`certSANs` with kubeadm) and issue it again"
                    .formatted(wanted)
                + ways.stream().map(way -> ", or " + way).collect(Collectors.joining())
                + ".")
        .withEvidence(names.isEmpty() ? List.of() : List.of("Names: " + String.join(", ", names)));
  }

  Stream<Cause> expiringSoon() {
    Stream<Cause> servers =
        papers()
            .filter(paper -> walk.login() != null && paper.endsSoonAfter(walk.now()))
            .map(paper -> expiring(paper, role(paper), isOwn(paper) ? RENEW : ROTATE));
    Stream<Cause> clients =
        Stream.ofNullable(walk.login())
            .filter(login -> !login.renewing())
            .flatMap(login -> Stream.ofNullable(login.certificate()))
            .filter(paper -> paper.endsSoonAfter(walk.now()))
            .map(
                paper ->
                    expiring(paper, "client certificate " + paper.subject(), settings.renewal()));
    return Stream.concat(servers, clients);
  }

  private Cause expiring(Paper paper, String role, String fix) {
    return walk.cause(
            "certificate-expires-soon",
            "The %s expires in %s, at %s."
                .formatted(
                    role, Prose.span(Duration.between(walk.now(), paper.end())), paper.until()),
            fix)
        .about(paper.fingerprint())
        .warning();
  }

  /** The CA first: a renewal below an expired one would be in vain. */
  private Stream<Paper> papers() {
    return Stream.concat(Stream.ofNullable(walk.trust().signer()), walk.trust().shown().stream())
        .filter(_ -> walk.trust().checked())
        .distinct();
  }

  private boolean isOwn(Paper paper) {
    return walk.trust().shown().indexOf(paper) == 0;
  }

  private String role(Paper paper) {
    return (isOwn(paper) ? "serving certificate" : "CA certificate " + paper.subject())
        + " of "
        + url();
  }

  private String url() {
    return walk.route().url();
  }
}
