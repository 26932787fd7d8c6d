package main

import (
	"fmt"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsssm"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"

	"lowtide/infra/cdk/cfn"
)

// namespace has the metrics of the monitor function, and of the ClickHouse instance.
const namespace = "Lowtide"

// watch is the stack of the dashboard and the alarms. It comes after the functions, so that an alarm
// for missing data does not go off before they exist.
type watch struct {
	deployment
	stack     awscdk.Stack
	functions []cfn.Function
}

func newWatch(app awscdk.App, d deployment, functions []cfn.Function) {
	w := watch{deployment: d, functions: functions}
	w.stack = awscdk.NewStack(app, new(d.name+"-watch"), &awscdk.StackProps{Description: new("Lowtide's dashboard and alarms")})
	awscdk.Tags_Of(w.stack).Add(new("lowtide"), &d.size.name, nil)
	w.addDashboard(w.addAlarms())
}

// metric takes dimensions as names and values in turn.
func metric(space, name, statistic string, dimensions ...string) cw.Metric {
	values := map[string]*string{}
	for i := 0; i < len(dimensions); i += 2 {
		values[dimensions[i]] = &dimensions[i+1]
	}
	return cw.NewMetric(&cw.MetricProps{
		Namespace: &space, MetricName: &name, Statistic: &statistic, DimensionsMap: &values, Period: awscdk.Duration_Minutes(new(1.0)),
	})
}

func (w watch) own(name string, dimensions ...string) cw.Metric {
	return metric(namespace, name, "Maximum", append(dimensions, "Deployment", w.name)...)
}

func (w watch) gateway(name, statistic string) cw.Metric {
	return metric("AWS/ApiGateway", name, statistic, "ApiName", w.name)
}

// latency is the api function's, since the gateway's own has the streams and their minutes in it.
func (w watch) latency(statistic string) cw.Metric {
	return lambda(w.function("api"), "Duration", statistic)
}

func (w watch) function(folder string) cfn.Function {
	return w.functions[slices.IndexFunc(w.functions, func(f cfn.Function) bool { return f.Folder == folder })]
}

func (w watch) database(name, statistic string) cw.Metric {
	instance := awsssm.StringParameter_ValueForStringParameter(w.stack, w.path("PostgresInstance"), nil)
	return metric("AWS/RDS", name, statistic, "DBInstanceIdentifier", *instance)
}

func (w watch) brokerDisks() (disks []cw.Metric) {
	for i := range int(w.zones) {
		disks = append(disks, metric("AWS/Kafka", "KafkaDataLogsDiskUsed", "Maximum", "Cluster Name", w.name, "Broker ID", fmt.Sprint(i+1)))
	}
	return disks
}

func lambda(function cfn.Function, name, statistic string) cw.Metric {
	return metric("AWS/Lambda", name, statistic, "FunctionName", function.Name)
}

func (w watch) eachFunction(name, statistic string) (metrics []cw.Metric) {
	for _, function := range w.functions {
		metrics = append(metrics, lambda(function, name, statistic))
	}
	return metrics
}

func (w watch) groups() (groups []string) {
	for _, function := range w.functions {
		if function.Group != "" {
			groups = append(groups, function.Group)
		}
	}
	return groups
}

func (w watch) eachGroup(name string) (metrics []cw.Metric) {
	for _, group := range w.groups() {
		metrics = append(metrics, w.own(name, "Group", group))
	}
	return metrics
}

func (w watch) addDashboard(alarms []interfacesawscloudwatch.IAlarmRef) {
	graph := func(title string, metrics ...cw.Metric) cw.IWidget {
		lines := make([]cw.IMetric, len(metrics))
		for i, m := range metrics {
			lines[i] = m
		}
		return cw.NewGraphWidget(&cw.GraphWidgetProps{Title: &title, Left: &lines, Width: new(6.0)})
	}
	cw.NewDashboard(w.stack, new("Dashboard"), &cw.DashboardProps{DashboardName: new(w.name + "-" + *awscdk.Aws_REGION()), Widgets: &[]*[]cw.IWidget{
		{cw.NewAlarmStatusWidget(&cw.AlarmStatusWidgetProps{Alarms: &alarms, Width: new(24.0), Height: new(5.0)})},
		{
			graph("Prices a second", w.own("EventsPerSecond"), w.own("ChangesPerSecond")),
			graph("Seconds behind", w.eachGroup("ConsumerLagSeconds")...),
			graph("Records behind", w.eachGroup("ConsumerLagRecords")...),
			graph("Waiting for an operator", w.own("DeadLetters"), w.own("WaitingReviews"), w.own("FailingSources"), w.own("DriftingScrapers")),
		},
		{
			graph("Requests", w.gateway("Count", "SampleCount"), w.gateway("4XXError", "Sum"), w.gateway("5XXError", "Sum")),
			graph("Latency", w.latency("p50"), w.latency("p99")),
			graph("Function errors", w.eachFunction("Errors", "Sum")...),
			graph("Throttled calls", w.eachFunction("Throttles", "Sum")...),
		},
		{
			graph("Running functions", w.eachFunction("ConcurrentExecutions", "Maximum")...),
			graph("PostgreSQL's load", w.database("CPUUtilization", "Average"), w.database("DatabaseConnections", "Maximum")),
			graph("PostgreSQL's free disk", w.database("FreeStorageSpace", "Minimum")),
			graph("Kafka's and ClickHouse's disks, % used", append(w.brokerDisks(), w.own("HistoryDiskUsed"))...),
		},
	}})
}
