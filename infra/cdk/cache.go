package main

import (
	"fmt"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2/awselasticache"
)

const cachePort = 6379

// addCache makes nodes, since Serverless does not tell a client that it has restarted.
func (f *foundation) addCache() {
	engine := new("valkey")
	newUser := func(id, name, access string) *string {
		return awselasticache.NewCfnUser(f.stack, &id, &awselasticache.CfnUserProps{
			Engine: engine, UserId: &name, UserName: &name, AccessString: &access, AuthenticationMode: map[string]string{"Type": "iam"},
		}).Ref()
	}
	browserUser := f.name + "-browser"
	users := awselasticache.NewCfnUserGroup(f.stack, new("CacheUsers"), &awselasticache.CfnUserGroupProps{
		Engine: engine, UserGroupId: &f.name,
		UserIds: &[]*string{newUser("CacheUser", f.name, "on ~* +@all"), newUser("BrowserCacheUser", browserUser, strings.TrimSpace(browserACL))},
	})
	subnets := awselasticache.NewCfnSubnetGroup(f.stack, new("CacheSubnets"), &awselasticache.CfnSubnetGroupProps{
		Description: &f.name, SubnetIds: references(f.subnets(isolated)),
	})
	parameters := awselasticache.NewCfnParameterGroup(f.stack, new("CacheParameters"), &awselasticache.CfnParameterGroupProps{
		Description: &f.name, CacheParameterGroupFamily: new("valkey8"),
		Properties: map[string]*string{"cluster-enabled": new("yes"), "maxmemory-policy": new("allkeys-lru")},
	})
	group := awselasticache.NewCfnReplicationGroup(f.stack, new("Cache"), &awselasticache.CfnReplicationGroupProps{
		ReplicationGroupId: &f.name, ReplicationGroupDescription: new("Ready answers and rate limits"),
		Engine: engine, EngineVersion: new("8.0"), CacheNodeType: &f.cache, CacheParameterGroupName: parameters.Ref(),
		ClusterMode: new("enabled"), NumNodeGroups: new(1.0), ReplicasPerNodeGroup: new(ifRedundant(f.size, 1.0, 0)),
		AutomaticFailoverEnabled: true, MultiAzEnabled: f.redundant,
		AtRestEncryptionEnabled: true, TransitEncryptionEnabled: true, UserGroupIds: &[]*string{users.Ref()},
		CacheSubnetGroupName: subnets.Ref(), Port: new(float64(cachePort)),
		SecurityGroupIds: &[]*string{f.admitClients("Cache", cachePort, false, f.browser.group).SecurityGroupId()},
	})
	suppress(group, "AEC5", "Another port would hide nothing: the subnets have no route out, and only two security groups are let in.")
	suppress(group, "AEC6", "Clients sign in with IAM, which excludes an AUTH token.")
	if !f.redundant {
		suppress(group, "AEC4", "PostgreSQL answers while the cache is down.")
	}
	as := func(user string) storeLogin {
		return storeLogin{
			url:   new(fmt.Sprintf("rediss://%s@%s:%d", user, *group.AttrConfigurationEndPointAddress(), cachePort)),
			allow: allow("elasticache:Connect", arn("elasticache", "replicationgroup:"+f.name), arn("elasticache", "user:"+user)),
		}
	}
	f.publishLogin("Cache", as(f.name))
	f.browser.cache = as(browserUser)
	f.publish("CacheId", group.Ref())
}

func references(ids *[]*string) *[]any {
	var list []any
	for _, id := range *ids {
		list = append(list, id)
	}
	return &list
}
