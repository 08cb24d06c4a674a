package dev.slipway.aws.cloud;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.kinds.Groups;
import dev.slipway.aws.cloud.kinds.Servers;
import dev.slipway.aws.cloud.kinds.Templates;
import dev.slipway.aws.cloud.kinds.Unset;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.spec.Names;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.text.Prose;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.ScalingActivityStatusCode;

/** A cluster's auto scaling groups and instances at one moment, by name and by id. */
public record Instances(List<Group> groups) {
  /** Failures that a later launch may not have. */
  private static final Pattern PASSING =
      Pattern.compile(
          "(?is).*(capacity|Instance Profile|throttl|Rate exceeded|InternalError|does not exist|attempting to assume role).*");

  /**
   * One auto scaling group, whether or not the file still has it.
   *
   * @param name the instance group's
   * @param template the id of the launch template that it launches from
   * @param instances those that are not on their way out, detached ones too
   * @param launchFailure why its last launch failed, if it did and instances are missing
   */
  public record Group(
      String name,
      String autoScalingGroup,
      int desired,
      String template,
      List<Instance> instances,
      Optional<Diagnoser.Cause> launchFailure) {}

  /**
   * One instance.
   *
   * @param state as its group has it, such as {@code InService}; as EC2 has it if it is detached
   * @param template the id of the launch template that it came from, which may be gone
   * @param outdated how it differs from what its group would launch, in clauses; empty if it does
   *     not
   */
  public record Instance(
      String id,
      String zone,
      String type,
      String address,
      String state,
      boolean detached,
      Instant launched,
      String template,
      List<String> outdated) {}

  /** The clause among {@link Instance#outdated} that says that its user data differs. */
  public static final String OTHER_BOOT = "it boots with other settings";

  public static Instances read(Aws aws, Names names) throws InterruptedException {
    Survey survey = new Survey(new Account(aws, names));
    survey.read(List.of(Groups.KIND, Servers.KIND, Templates.KIND));
    return Errors.explained(
        names.cluster(),
        () ->
            new Instances(
                survey.ours(Groups.KIND).stream().map(group -> group(survey, group)).toList()));
  }

  public Optional<Group> group(String name) {
    return groups.stream().filter(group -> group.name().equals(name)).findFirst();
  }

  private static Group group(Survey survey, Found<Groups.State> found) {
    AutoScalingGroup group = found.state().described();
    String name = found.tags().getOrDefault(Names.GROUP_TAG, found.name());
    Optional<Found<Templates.State>> template =
        survey.ours(Templates.KIND).stream()
            .filter(it -> it.id().equals(found.state().template()))
            .findFirst();
    Map<String, String> states = new HashMap<>();
    group.instances().forEach(it -> states.put(it.instanceId(), it.lifecycleStateAsString()));
    List<Instance> instances =
        survey.ours(Servers.KIND).stream()
            .filter(
                it ->
                    name.equals(it.tags().get(Names.GROUP_TAG))
                        && Servers.isAlive(it.state().instance()))
            .filter(it -> !states.getOrDefault(it.id(), "").startsWith("Terminat"))
            .map(it -> instance(it, states.get(it.id()), outdated(it, found.state(), template)))
            .toList();
    boolean lacks =
        instances.stream().filter(it -> !it.detached()).count() < group.desiredCapacity();
    return new Group(
        name,
        found.name(),
        group.desiredCapacity(),
        found.state().template(),
        instances,
        lacks
            ? template.flatMap(it -> launchFailure(survey.aws(), found.name(), name, it))
            : Optional.empty());
  }

  /** One that was just launched may be missing from its group's list, and is told by its age. */
  private static Instance instance(
      Found<Servers.State> found, @Nullable String inGroup, List<String> outdated) {
    software.amazon.awssdk.services.ec2.model.Instance it = found.state().instance();
    String state = inGroup == null ? it.state().nameAsString() : inGroup;
    return new Instance(
        found.id(),
        it.placement().availabilityZone(),
        it.instanceTypeAsString(),
        Unset.text(it.privateIpAddress()),
        state,
        state.startsWith("Detach") || (inGroup == null && !state.equals("pending")),
        it.launchTime(),
        found.tags().getOrDefault(Servers.TEMPLATE_TAG, ""),
        outdated);
  }

  private static List<String> outdated(
      Found<Servers.State> found, Groups.State group, Optional<Found<Templates.State>> template) {
    List<String> reasons = new ArrayList<>();
    if (!group.template().equals(found.tags().get(Servers.TEMPLATE_TAG))) {
      template.ifPresent(
          it -> reasons.addAll(differences(found, it.state(), group.mix().types().isEmpty())));
      if (reasons.isEmpty()) {
        reasons.add("its launch template has other volumes, tags, keys or network settings");
      }
    }
    if (!group.subnets().contains(found.state().instance().subnetId())) {
      reasons.add("its subnet is no longer one of its group's");
    }
    return reasons;
  }

  private static List<String> differences(
      Found<Servers.State> found, Templates.State template, boolean oneType) {
    String image = found.state().instance().imageId();
    String type = found.state().instance().instanceTypeAsString();
    List<String> reasons = new ArrayList<>();
    if (!image.equals(template.image())) {
      reasons.add("its image is %s, not %s".formatted(image, template.image()));
    }
    if (oneType && !type.equals(template.type())) {
      reasons.add("its type is %s, not %s".formatted(type, template.type()));
    }
    if (!template.boot().equals(found.tags().get(Templates.BOOT_TAG))) {
      reasons.add(OTHER_BOOT);
    }
    return reasons;
  }

  /** One from before the template was made says nothing about it. */
  private static Optional<Diagnoser.Cause> launchFailure(
      Aws aws, String group, String name, Found<Templates.State> template) {
    return aws
        .autoScaling()
        .describeScalingActivities(it -> it.autoScalingGroupName(group).maxRecords(1))
        .activities()
        .stream()
        .filter(
            it ->
                it.statusCode() == ScalingActivityStatusCode.FAILED
                    || it.statusCode() == ScalingActivityStatusCode.CANCELLED)
        .filter(it -> !it.startTime().isBefore(Instant.parse(template.output(Templates.CREATED))))
        .findFirst()
        .map(activity -> cause(name, Unset.text(activity.statusMessage())));
  }

  static Diagnoser.Cause cause(String group, String said) {
    boolean key = said.contains("Client error on launch") || said.contains("KMS");
    Finding finding =
        Finding.error(
            "aws-launch-failed",
            group,
            "AWS cannot launch an instance of %s: %s.".formatted(group, Prose.quote(said)),
            key
                ? "If its volumes have a KMS key, let the role AWSServiceRoleForAutoScaling use that key."
                : "Mend that, or choose another machine type or zone, then run the same command again.");
    return PASSING.matcher(said).matches() && !said.contains("vCPU") && !key
        ? Diagnoser.Cause.passing(finding)
        : Diagnoser.Cause.lasting(finding);
  }
}
