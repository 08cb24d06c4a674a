package dev.slipway.aws.cloud.kinds;

import static dev.slipway.aws.client.ClassicElb.members;
import static dev.slipway.aws.client.ClassicElb.text;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.ClassicElb;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import software.amazon.awssdk.protocols.query.unmarshall.XmlElement;

/** The Classic load balancers that the cloud controller makes for Services. */
public final class ClassicBalancers extends Kind<ClassicBalancers.State> {
  public static final ClassicBalancers KIND = new ClassicBalancers();

  private static final String DESCRIBE = "DescribeLoadBalancers";
  private static final String NAMES = "LoadBalancerNames.member.";
  private static final String NAME = "LoadBalancerName";
  private static final int TAGGED_AT_ONCE = 20;

  public record State() {}

  private ClassicBalancers() {
    super("Service's Classic load balancer", Set.of(), Trait.MADE_BY_CLUSTER);
  }

  public static boolean exists(Aws aws, String name) {
    return Account.ifThere(() -> ClassicElb.call(aws, DESCRIBE, Map.of(NAMES + 1, name)))
        .isPresent();
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    Map<String, String> vpcs = vpcsByName(survey.aws());
    return Survey.each(
            vpcs.keySet().stream().gather(Gatherers.windowFixed(TAGGED_AT_ONCE)).toList(),
            batch -> Survey.together(batch, some -> tagged(survey.aws(), some)))
        .stream()
        .flatMap(List::stream)
        .filter(it -> survey.mark().isServices(it.tags()))
        .map(it -> it.with(Kinds.VPC, vpcs.get(it.name())))
        .toList();
  }

  private static Map<String, String> vpcsByName(Aws aws) {
    Map<String, String> vpcs = new TreeMap<>();
    String marker = "";
    do {
      XmlElement page =
          ClassicElb.call(aws, DESCRIBE, marker.isEmpty() ? Map.of() : Map.of("Marker", marker));
      members(page, "LoadBalancerDescriptions")
          .forEach(it -> vpcs.put(text(it, NAME), text(it, "VPCId")));
      marker = text(page, "NextMarker");
    } while (!marker.isEmpty());
    return vpcs;
  }

  private List<Found<State>> tagged(Aws aws, List<String> names) {
    Map<String, String> parameters = new TreeMap<>();
    names.forEach(name -> parameters.put(NAMES + (parameters.size() + 1), name));
    return members(ClassicElb.call(aws, "DescribeTags", parameters), "TagDescriptions").stream()
        .map(
            it ->
                Found.named(
                    this,
                    text(it, NAME),
                    text(it, NAME),
                    new State(),
                    Tags.read(
                        members(it, "Tags"), tag -> text(tag, "Key"), tag -> text(tag, "Value"))))
        .toList();
  }

  @Override
  public void delete(Account account, Found<State> found) {
    ClassicElb.call(account.aws(), "DeleteLoadBalancer", Map.of(NAME, found.name()));
  }
}
