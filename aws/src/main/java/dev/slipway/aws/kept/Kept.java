package dev.slipway.aws.kept;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.kops.KopsKind;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Words;
import dev.slipway.core.yaml.Yaml;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One cluster's manifests, as they were read from the store or as they are to be written.
 *
 * @param manifests the Cluster first
 * @param accepted the codes of the errors that the user has overruled for this cluster
 * @param version of the stored object that they come from; "" if there is none yet
 */
public record Kept(String name, List<Manifest> manifests, Set<String> accepted, String version) {
  /**
   * A cluster may be stored one document at a time, so these errors wait until it is to be built.
   */
  private static final Set<String> INCOMPLETE =
      Set.of("control-plane-missing", "etcd-group-unknown", "etcd-member-missing");

  public Kept {
    manifests =
        manifests.stream()
            .sorted(Comparator.comparing(Manifest::kind).thenComparing(Manifest::name))
            .toList();
  }

  public static Kept none(String name) {
    return new Kept(name, List.of(), Set.of(), "");
  }

  public Manifest cluster() {
    return manifests.getFirst();
  }

  public List<Manifest> all(KopsKind kind) {
    return manifests.stream().filter(manifest -> manifest.kind() == kind).toList();
  }

  public List<Manifest> groups() {
    return all(KopsKind.INSTANCE_GROUP);
  }

  public Manifest group(String group) {
    List<String> names = groups().stream().map(Manifest::name).toList();
    return groups().stream()
        .filter(manifest -> manifest.name().equals(group))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    Finding.error(
                        "group-unknown",
                        group,
                        "%s has no instance group of that name.".formatted(name),
                        Words.didYouMean(group, names) + "It has " + Prose.list(names) + ".")));
  }

  public boolean has(Manifest manifest) {
    return manifests.stream().anyMatch(manifest::isSameAs);
  }

  public Kept with(Manifest manifest) {
    return new Kept(
        name,
        Stream.concat(without(manifest).manifests.stream(), Stream.of(manifest.in(name))).toList(),
        accepted,
        version);
  }

  public Kept without(Manifest manifest) {
    return new Kept(
        name,
        manifests.stream().filter(other -> !other.isSameAs(manifest)).toList(),
        accepted,
        version);
  }

  public Kept accepting(Set<String> codes) {
    return new Kept(
        name,
        manifests,
        Stream.concat(accepted.stream(), codes.stream())
            .collect(Collectors.toCollection(TreeSet::new)),
        version);
  }

  /**
   * Reads and checks them. Lines are those of {@code kops get all -o yaml}.
   *
   * @param sources the documents that some of them have just come from, whose own lines count
   *     instead
   */
  public KopsFiles.Result read(List<Document> sources, LocalDate today) {
    List<Document> documents = new ArrayList<>(sources);
    Yaml.read(name, Manifest.yaml(manifests)).stream()
        .filter(
            document ->
                sources.stream().map(Manifest::of).noneMatch(Manifest.of(document)::isSameAs))
        .forEach(documents::add);
    KopsFiles.Result result = KopsFiles.of(documents, today);
    return new KopsFiles.Result(
        result.clusters(),
        result.findings().stream().map(finding -> finding.unless(accepted)).toList(),
        result.others());
  }

  /** What a finding means to one who only stores the manifests. */
  public static Finding whenStoring(Finding finding) {
    return INCOMPLETE.contains(finding.code()) ? finding.withSeverity(Severity.WARNING) : finding;
  }

  /**
   * With the subnets' ranges written down, as kOps does, so that a later subnet cannot move them.
   */
  public Kept withRangesOf(AwsCluster read) {
    return with(
        cluster()
            .with(
                tree -> {
                  for (JsonNode item : tree.at("/spec/subnets")) {
                    String range =
                        read.vpc()
                            .subnet(item.path("name").asString(""))
                            .map(Subnet::cidr)
                            .orElse("");
                    if (item instanceof ObjectNode subnet
                        && !range.isEmpty()
                        && subnet.propertyNames().stream().noneMatch("cidr"::equalsIgnoreCase)) {
                      subnet.put("cidr", range);
                    }
                  }
                }));
  }
}
