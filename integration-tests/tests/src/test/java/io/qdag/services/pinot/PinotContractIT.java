package io.qdag.services.pinot;

import io.qdag.services.cluster.LocalPinot;
import io.qdag.services.contract.SqlSourceContract;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(PinotCluster.class)
class PinotContractIT extends SqlSourceContract {
    @Override
    protected Map<String, ?> source(String sql) {
        return BothSources.broker(LocalPinot.BROKER_PORT);
    }

    @Override
    protected String nodeType() {
        return "PINOT";
    }

    @Override
    protected String slowSql() {
        return TrapsIT.SLOW;
    }
}
