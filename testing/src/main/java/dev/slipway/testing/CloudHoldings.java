package dev.slipway.testing;

import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Counts all that an account holds, with none of the code under test. */
final class CloudHoldings {
  private static final String TABLES = "//routeTableSet/item[not(associationSet/item/main='true')]";

  private static final String GROUPS = "//securityGroupInfo/item[groupName!='default']";

  private final URI endpoint;
  private final String key;
  private final Map<String, Integer> counts = new TreeMap<>();

  CloudHoldings(URI endpoint, String key) {
    this.endpoint = endpoint;
    this.key = key;
  }

  Map<String, Integer> counts() {
    network();
    machines();
    entrances();
    identities();
    notices();
    return counts;
  }

  private void network() {
    String vpcs = ec2("DescribeVpcs");
    count("vpc", vpcs, "//vpcSet/item");
    count(
        "vpc_ipv4_cidr_block_association",
        vpcs,
        "//cidrBlockAssociationSet/item[position()>1][cidrBlockState/state='associated']");
    count("subnet", ec2("DescribeSubnets"), "//subnetSet/item");
    count("internet_gateway", ec2("DescribeInternetGateways"), "//internetGatewaySet/item");
    count("eip", ec2("DescribeAddresses"), "//addressesSet/item");
    count("nat_gateway", ec2("DescribeNatGateways"), "//natGatewaySet/item[state!='deleted']");
    String tables = ec2("DescribeRouteTables");
    count("route_table", tables, TABLES);
    count("route_table_association", tables, TABLES + "/associationSet/item");
    count("route", tables, TABLES + "/routeSet/item[not(gatewayId='local')]");
    String groups = ec2("DescribeSecurityGroups");
    count("security_group", groups, GROUPS);
    count("security_group_rule", groups, GROUPS + "/ipPermissions/item/*/item");
  }

  private void machines() {
    count("key_pair", ec2("DescribeKeyPairs"), "//keySet/item");
    count("launch_template", ec2("DescribeLaunchTemplates"), "//launchTemplates/item");
    count("ebs_volume", ec2("DescribeVolumes"), "//volumeSet/item[not(attachmentSet/item)]");
    count(
        "network_interface",
        ec2("DescribeNetworkInterfaces"),
        "//networkInterfaceSet/item[tagSet/item]");
    count(
        "instance",
        ec2("DescribeInstances"),
        "//instancesSet/item[instanceState/name!='terminated']");
    for (String group :
        count(
            "autoscaling_group",
            scaling("DescribeAutoScalingGroups"),
            "//AutoScalingGroups/member/AutoScalingGroupName")) {
      count(
          "autoscaling_lifecycle_hook",
          scaling("DescribeLifecycleHooks&AutoScalingGroupName=" + group),
          "//LifecycleHookName");
    }
  }

  private void entrances() {
    String elb = "elasticloadbalancing";
    for (String arn :
        count("lb", query(elb, "2015-12-01", "DescribeLoadBalancers"), "//LoadBalancerArn")) {
      count(
          "lb_listener",
          query(elb, "2015-12-01", "DescribeListeners&LoadBalancerArn=" + arn),
          "//ListenerArn");
    }
    count("lb_target_group", query(elb, "2015-12-01", "DescribeTargetGroups"), "//TargetGroupArn");
    count("elb", query(elb, "2012-06-01", "DescribeLoadBalancers"), "//LoadBalancerName");
    for (String zone : count("route53_zone", route53("/hostedzone"), "//HostedZone/Id")) {
      count("route53_record", route53(zone + "/rrset"), "//ResourceRecordSet[Type='A']");
      count("route53_zone_association", route53(zone), "//VPC/VPCId");
    }
  }

  private void identities() {
    count("iam_instance_profile", iam("ListInstanceProfiles"), "//InstanceProfileName");
    count("iam_openid_connect_provider", iam("ListOpenIDConnectProviders"), "//Arn");
    for (String role : count("iam_role", iam("ListRoles"), "//RoleName")) {
      count("iam_role_policy", iam("ListRolePolicies&RoleName=" + role), "//PolicyNames/member");
      count(
          "iam_role_policy_attachment",
          iam("ListAttachedRolePolicies&RoleName=" + role),
          "//PolicyArn");
    }
  }

  private void notices() {
    add("sqs_queue", inJson("sqs", "AmazonSQS.ListQueues", "{}", "\"(http[^\"]+)\""));
    for (String rule :
        add(
            "cloudwatch_event_rule",
            inJson("events", "AWSEvents.ListRules", "{}", "\"Name\": ?\"([^\"]+)\""))) {
      add(
          "cloudwatch_event_target",
          inJson(
              "events",
              "AWSEvents.ListTargetsByRule",
              "{\"Rule\":\"" + rule + "\"}",
              "\"Id\": ?\"([^\"]+)\""));
    }
  }

  private String ec2(String action) {
    return query("ec2", "2016-11-15", action);
  }

  private String scaling(String action) {
    return query("autoscaling", "2011-01-01", action);
  }

  private String iam(String action) {
    return query("iam", "2010-05-08", action);
  }

  private String query(String service, String version, String action) {
    return send(
        service,
        "POST",
        "/",
        Map.of("content-type", "application/x-www-form-urlencoded"),
        "Version=" + version + "&Action=" + action);
  }

  private String route53(String path) {
    return send("route53", "GET", "/2013-04-01" + path, Map.of(), "");
  }

  private List<String> inJson(String service, String target, String body, String item) {
    String answer =
        send(
            service,
            "POST",
            "/",
            Map.of("content-type", "application/x-amz-json-1.0", "x-amz-target", target),
            body);
    return Pattern.compile(item).matcher(answer).results().map(found -> found.group(1)).toList();
  }

  private String send(
      String service, String method, String path, Map<String, String> more, String body) {
    Map<String, String> headers = new HashMap<>(more);
    headers.put(
        "authorization",
        "AWS4-HMAC-SHA256 Credential=%s/20200101/%s/%s/aws4_request, SignedHeaders=host, Signature=0"
            .formatted(key, Moto.REGION, service));
    CloudAnswer answer =
        new CloudCall(service, "", method, path, headers, body, Map.of()).sendTo(endpoint);
    if (!answer.succeeded()) {
      throw new IllegalStateException("moto refuses " + path + body + ": " + answer.body());
    }
    return answer.body();
  }

  /** Gives the texts of what it has counted. */
  private List<String> count(String type, String xml, String path) {
    try {
      var document =
          DocumentBuilderFactory.newInstance()
              .newDocumentBuilder()
              .parse(new InputSource(new StringReader(xml.strip())));
      NodeList nodes =
          (NodeList)
              XPathFactory.newInstance()
                  .newXPath()
                  .evaluate(path, document, XPathConstants.NODESET);
      return add(
          type,
          IntStream.range(0, nodes.getLength())
              .mapToObj(i -> nodes.item(i).getTextContent())
              .toList());
    } catch (IOException
        | SAXException
        | ParserConfigurationException
        | XPathExpressionException e) {
      throw new IllegalStateException("moto's answer cannot be read: " + xml, e);
    }
  }

  private List<String> add(String type, List<String> items) {
    counts.merge(type, items.size(), Integer::sum);
    return items;
  }
}
