package dev.slipway.aws.site;

import dev.slipway.aws.boot.UserData;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.Instances;
import dev.slipway.aws.spec.GroupRole;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.InstanceAttributeName;

/** The boot files that launch templates lead to. Neither ever changes, so each is read once. */
final class Launched {
  private final Grounds grounds;
  private final Map<String, Optional<String>> byTemplate = new ConcurrentHashMap<>();

  Launched(Grounds grounds) {
    this.grounds = grounds;
  }

  /** The text of the instance's boot file. Its template may be gone, so it is asked itself. */
  Optional<String> of(GroupRole role, Instances.Instance instance) {
    return remembered(
        instance.template(),
        role,
        () ->
            grounds
                .aws()
                .ec2()
                .describeInstanceAttribute(
                    it -> it.instanceId(instance.id()).attribute(InstanceAttributeName.USER_DATA))
                .userData()
                .value());
  }

  /** The text of the boot file that the group's next instance would get. */
  Optional<String> of(GroupRole role, Instances.Group group) {
    return remembered(
        group.template(),
        role,
        () ->
            grounds
                .aws()
                .ec2()
                .describeLaunchTemplateVersions(
                    it -> it.launchTemplateId(group.template()).versions("1"))
                .launchTemplateVersions()
                .getFirst()
                .launchTemplateData()
                .userData());
  }

  private Optional<String> remembered(
      String template, GroupRole role, Supplier<@Nullable String> userData) {
    return byTemplate.computeIfAbsent(
        template,
        _ ->
            Errors.explained(grounds.name(), () -> Optional.ofNullable(userData.get()))
                .flatMap(text -> UserData.bootFileIn(Base64.getMimeDecoder().decode(text)))
                .flatMap(name -> grounds.store().text(grounds.layout().boot(role) + name)));
  }
}
