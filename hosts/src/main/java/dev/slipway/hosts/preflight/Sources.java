package dev.slipway.hosts.preflight;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.kube.object.ImageName;
import dev.slipway.ssh.Shell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Asks, from the hosts themselves, whether every image can be pulled. It pulls none. */
public final class Sources {
  private record Question(String host, String image) {
    String registry() {
      return ImageName.parse(image).registry();
    }
  }

  /** What a finding is about: an image, or the registry if it was not reached. */
  private record Trouble(Lookup.Outcome outcome, String subject) {
    static Trouble of(Question question, Lookup lookup) {
      boolean ofImage =
          lookup.outcome() == Lookup.Outcome.MISSING || lookup.outcome() == Lookup.Outcome.REFUSED;
      return new Trouble(lookup.outcome(), ofImage ? question.image() : question.registry());
    }
  }

  private Sources() {}

  /** Each image is asked for from one host, and each registry from every host that needs it. */
  public static List<Finding> check(
      Blueprint blueprint, Map<String, Shell> shells, Map<String, List<String>> imagesByHost)
      throws InterruptedException {
    ClusterSpec spec = blueprint.spec();
    List<Question> needs =
        new TreeMap<>(imagesByHost)
            .entrySet().stream()
                .filter(host -> shells.containsKey(host.getKey()))
                .flatMap(host -> host.getValue().stream().map(i -> new Question(host.getKey(), i)))
                .toList();
    Together<Question, Lookup> asked =
        Together.each(
            fewest(needs),
            question ->
                Lookup.of(
                    new Curl(spec, requireNonNull(shells.get(question.host()))),
                    spec.registry(),
                    ImageName.parse(question.image())));
    Map<Trouble, Map<Question, Lookup>> troubles = new LinkedHashMap<>();
    asked
        .results()
        .forEach(
            (question, lookup) ->
                troubles
                    .computeIfAbsent(Trouble.of(question, lookup), _ -> new LinkedHashMap<>())
                    .put(question, lookup));
    List<Finding> findings = new ArrayList<>(asked.findings());
    troubles.forEach((trouble, lookups) -> finding(trouble, lookups).ifPresent(findings::add));
    findings.addAll(platforms(needs, asked.results()));
    return findings.stream().distinct().toList();
  }

  /** Spreads the images over the hosts, and then adds the registries that a host has not tried. */
  private static List<Question> fewest(List<Question> needs) {
    List<Question> chosen = new ArrayList<>();
    Map<String, Integer> load = new HashMap<>();
    for (List<Question> askers : grouped(needs, Question::image).values()) {
      Question idlest =
          Collections.min(askers, Comparator.comparing(one -> load.getOrDefault(one.host(), 0)));
      load.merge(idlest.host(), 1, Integer::sum);
      chosen.add(idlest);
    }
    Set<List<String>> tried = new HashSet<>();
    chosen.forEach(question -> tried.add(List.of(question.host(), question.registry())));
    for (Question need : needs) {
      if (tried.add(List.of(need.host(), need.registry()))) {
        chosen.add(need);
      }
    }
    return chosen;
  }

  private static Optional<Finding> finding(Trouble trouble, Map<Question, Lookup> lookups) {
    String subject = trouble.subject();
    String hosts = Words.list(lookups.keySet().stream().map(Question::host).distinct().toList());
    String images = Words.list(lookups.keySet().stream().map(Question::image).distinct().toList());
    Finding finding =
        switch (trouble.outcome()) {
          case FOUND -> null;
          case MISSING ->
              Finding.error(
                  "image-missing",
                  subject,
                  "The registry has no such image or tag: " + subject + ".",
                  "Push the image, or correct the version, registry.privateRegistry or registry.namespaceOverride.");
          case REFUSED ->
              Finding.error(
                  "image-refused",
                  subject,
                  "The registry refuses %s: the credentials are missing or wrong, or it hides that there is no such repository."
                      .formatted(subject),
                  "Check the image's name, and the login for its registry in registry.auths.");
          case UNTRUSTED ->
              Finding.error(
                  "registry-untrusted",
                  subject,
                  "The certificate of %s is not trusted on %s, so %s cannot be pulled."
                      .formatted(subject, hosts, images),
                  "Name its CA as caFile in registry.auths, and see that the certificate names the registry.");
          case UNREACHABLE ->
              Finding.error(
                  "registry-unreachable",
                  subject,
                  "The registry %s is unreachable from %s, so %s cannot be pulled."
                      .formatted(subject, hosts, images),
                  "Check the hosts' DNS, routes and proxy, or name a mirror. A registry without TLS belongs in registry.insecureRegistries.");
          case THROTTLED ->
              Finding.warning(
                  "registry-throttled",
                  subject,
                  "The registry %s limits the requests of %s, so pulling %s may fail."
                      .formatted(subject, hosts, images),
                  "Log in through registry.auths, or name a mirror.");
          case NOT_ASKED ->
              Finding.warning(
                  "images-unchecked",
                  subject,
                  "%s could not be looked up from %s.".formatted(images, hosts),
                  "Install curl there, and check the registry's name.");
        };
    // Images may have been loaded onto the hosts beforehand, so these errors are judgements.
    return Optional.ofNullable(finding)
        .map(made -> (made.isError() ? made.asJudgement() : made).withEvidence(evidence(lookups)));
  }

  private static List<String> evidence(Map<Question, Lookup> lookups) {
    return lookups.entrySet().stream()
        .flatMap(
            one ->
                one.getValue().evidence().stream().map(line -> one.getKey().host() + " to " + line))
        .distinct()
        .limit(10)
        .toList();
  }

  /** Every host has asked something, so its architecture is known for the images it did not ask. */
  private static List<Finding> platforms(List<Question> needs, Map<Question, Lookup> lookups) {
    Map<String, String> archs = new HashMap<>();
    Map<String, Set<String>> offered = new HashMap<>();
    lookups.forEach(
        (question, lookup) -> {
          archs.put(question.host(), lookup.arch());
          lookup.platforms().ifPresent(platforms -> offered.put(question.image(), platforms));
        });
    List<Question> unserved =
        needs.stream()
            .filter(
                need -> {
                  Set<String> platforms = offered.get(need.image());
                  String arch = archs.get(need.host());
                  return platforms != null && arch != null && !platforms.contains(arch);
                })
            .toList();
    List<Finding> findings = new ArrayList<>();
    grouped(unserved, Question::image)
        .forEach(
            (image, hosts) ->
                findings.add(
                    Finding.error(
                            "image-platform-missing",
                            image,
                            "%s has no build for linux/%s, which %s would run."
                                .formatted(
                                    image,
                                    archs.get(hosts.getFirst().host()),
                                    Words.list(hosts.stream().map(Question::host).toList())),
                            "Copy the image to the registry with all its platforms.")
                        .withEvidence(List.of("It has " + offered.get(image) + "."))
                        .asJudgement()));
    return findings;
  }

  private static Map<String, List<Question>> grouped(
      List<Question> questions, Function<Question, String> key) {
    return questions.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
