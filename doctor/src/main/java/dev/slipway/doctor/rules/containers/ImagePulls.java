package dev.slipway.doctor.rules.containers;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.ImageName;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Images that a node cannot get, in the words of containerd, CRI-O and Docker. */
final class ImagePulls {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(20);

  private static final Set<String> FAILED =
      Set.of("ErrImagePull", "ImagePullBackOff", "RegistryUnavailable");

  /** In the order in which they are told apart: one error often holds the words of several. */
  private enum Failure {
    PLATFORM("no match for platform|no matching manifest|no image found in (manifest|image)"),
    RATE_LIMIT("toomanyrequests|too many requests|rate limit|qps exceeded"),
    DISK("no space left"),
    LOGIN(
        "unauthorized|access denied|denied:|is denied|authentication required|403 forbidden"
            + "|no basic auth|authorization failed|failed to authorize.*: 40[13]"),
    PLAIN_HTTP("http response to https client"),
    CERTIFICATE("x509:|failed to verify certificate"),
    NAME("no such host|server misbehaving|name resolution|lookup \\S+ on "),
    MISSING("not found|manifest unknown|name unknown|code = notfound"),
    UNREACHABLE("connection refused|i/o timeout|no route to host|is unreachable"),
    FALTERING("handshake timeout|connection reset|client\\.timeout|: 50[234] ");

    private final Pattern words;

    Failure(String words) {
      this.words = Pattern.compile(words, Pattern.CASE_INSENSITIVE);
    }
  }

  private final Suspect suspect;
  private final String image;
  private final ImageName name;
  private final String node;

  private ImagePulls(Suspect suspect) {
    this.suspect = suspect;
    image = suspect.container().image();
    name = ImageName.parse(image);
    node = suspect.pod().node();
  }

  static boolean hasFailed(Container container) {
    return FAILED.contains(container.waitingReason());
  }

  static Optional<Cause> examine(Suspect suspect) {
    ImagePulls pull = new ImagePulls(suspect);
    return switch (suspect.container().waitingReason()) {
      case "InvalidImageName" -> Optional.of(pull.invalid());
      case "ErrImageNeverPull" -> Optional.of(pull.neverPulled());
      default -> hasFailed(suspect.container()) ? pull.failed() : Optional.empty();
    };
  }

  /**
   * One failure on the network may be a blip. It is none if the kubelet's next try meets it too.
   */
  private Cause onceRetried(Cause cause) {
    Instant started =
        Times.of(suspect.pod().object().status().path("startTime")).orElse(Instant.EPOCH);
    return suspect.cluster().since(started).compareTo(FIRST_RETRY) > 0 ? cause : cause.passing();
  }

  private Optional<Cause> failed() {
    return Stream.concat(
            Stream.of(suspect.container().waitingMessage()),
            suspect.events().stream()
                .map(Event::message)
                .filter(message -> message.startsWith("Failed to pull")))
        .flatMap(
            error ->
                Arrays.stream(Failure.values())
                    .filter(failure -> failure.words.matcher(error.replace(image, "")).find())
                    .limit(1)
                    .map(failure -> explain(failure).withEvidence(List.of(error))))
        .findFirst();
  }

  private Cause explain(Failure failure) {
    return switch (failure) {
      case PLATFORM -> Starts.wrongArchitecture(suspect);
      case LOGIN -> PullSecrets.refusal(suspect, name);
      case MISSING -> missing();
      // An older containerd tries HTTPS too, and reports that error in place of HTTP's 404.
      case PLAIN_HTTP ->
          images().hasPulledFrom(node, name.registry())
              ? missing()
              : ofRegistry(
                  "registry-plain-http",
                  "speaks plain HTTP, and the container runtime expects HTTPS",
                  "Serve it with TLS, or list it as an insecure registry on every node.");
      case CERTIFICATE ->
          ofRegistry(
              "registry-untrusted",
              "has a TLS certificate that the container runtime does not trust",
              "Give every node the registry's CA (for containerd, below /etc/containerd/certs.d),"
                  + " or renew the certificate if it has expired or is for another name.");
      case NAME ->
          onceRetried(
              ofRegistry(
                  "registry-unresolved",
                  "has a name that does not resolve in the node's DNS",
                  "Correct the registry's name in the image, or the node's DNS. Nodes do not"
                      + " resolve the names of Services."));
      case UNREACHABLE ->
          onceRetried(
              ofRegistry(
                  "registry-unreachable",
                  "cannot be reached",
                  "Check the registry's address and port, that it runs, and the node's firewall"
                      + " and proxy settings."));
      case FALTERING ->
          ofRegistry(
                  "registry-unreachable",
                  "is overloaded or breaks off its answers",
                  "Wait for the next attempt. If it goes on, check the registry and any proxy on the way to it.")
              .passing();
      case RATE_LIMIT ->
          ofRegistry(
                  "registry-rate-limit",
                  "is being asked more often than a rate limit allows",
                  "Wait, log in through imagePullSecrets, or pull from a mirror.")
              .passing();
      case DISK ->
          Cause.of(
                  "image-no-space",
                  Ref.of(Kinds.NODE, node),
                  "Node %s has no disk space left for image %s.".formatted(node, image),
                  "Run `crictl rmi --prune` there, or enlarge the container runtime's disk.")
              .passing()
              .lastResort();
    };
  }

  private Cause ofRegistry(String code, String state, String fix) {
    return Cause.of(
        code,
        new Ref("Registry", "", name.registry()),
        "Registry %s %s, so node %s cannot pull image %s for %s."
            .formatted(name.registry(), state, node, image, suspect.owner()),
        fix);
  }

  private Cause missing() {
    List<String> known = images().like(name);
    boolean sameRepository =
        known.stream().anyMatch(it -> ImageName.parse(it).repository().equals(name.repository()));
    String lack =
        sameRepository
            ? "has no %s %s of it"
                .formatted(image.contains("@") ? "digest" : "tag", name.reference())
            : "has no repository %s with %s".formatted(name.repository(), name.reference());
    return suspect.cause(
        "image-not-found",
        "uses image %s, which does not exist: registry %s %s.%s"
            .formatted(
                image,
                name.registry(),
                lack,
                known.isEmpty() ? "" : " The cluster has pulled " + Prose.list(known) + "."),
        suspect.edit(
            "Push that image, or set `image` to one that exists"
                + (known.isEmpty() ? "" : ", such as " + known.getFirst())));
  }

  private Cause invalid() {
    String flaw = "is not of the form registry/repository:tag";
    if (image.contains("$") || image.contains("{{")) {
      flaw = "holds a placeholder that was never filled in";
    } else if (image.contains("://")) {
      flaw = "must not begin with a scheme";
    } else if (name.repository().chars().anyMatch(Character::isUpperCase)) {
      flaw = "must have a lowercase repository";
    }
    return suspect.cause(
        "image-name-invalid",
        "has the invalid image name %s, which %s.".formatted(Prose.quote(image), flaw),
        suspect.edit("Correct `image`"));
  }

  private Cause neverPulled() {
    return suspect.cause(
        "image-never-pulled",
        "has imagePullPolicy Never, and its image %s is not present on node %s."
            .formatted(image, node),
        suspect.edit("Load the image onto every node, or set imagePullPolicy to IfNotPresent"));
  }

  private PulledImages images() {
    return suspect.cluster().derived(PulledImages.class, PulledImages::new);
  }
}
