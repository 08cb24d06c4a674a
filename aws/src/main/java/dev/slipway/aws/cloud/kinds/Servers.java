package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

/** Instances. Their groups make them, and take them along unless they were detached. */
public final class Servers extends Ec2Kind<Servers.State> {
  public static final Servers KIND = new Servers();

  /** The launch template that an instance came from. Its group only says the current one. */
  public static final String TEMPLATE_TAG = "aws:ec2launchtemplate:id";

  /** Only ever found. */
  public record State(@Unshown Instance instance) {}

  private Servers() {
    super("instance", Set.of(), Trait.LINGERS);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeInstancesPaginator(it -> it.filters(owned(survey.names())))
        .reservations()
        .stream()
        .flatMap(it -> it.instances().stream())
        .filter(it -> it.state().name() != InstanceStateName.TERMINATED)
        .map(
            it ->
                Found.named(this, it.instanceId(), it.instanceId(), new State(it), tags(it.tags())))
        .toList();
  }

  public static boolean isAlive(Instance instance) {
    InstanceStateName state = instance.state().name();
    return state != InstanceStateName.TERMINATED && state != InstanceStateName.SHUTTING_DOWN;
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().terminateInstances(it -> it.instanceIds(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return List.of("its termination protection");
  }
}
