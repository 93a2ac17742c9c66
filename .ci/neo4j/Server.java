import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

public class Server {
    public static void main(String[] arguments) throws Exception {
        String address;
        try (var free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        var home = Files.createDirectories(Path.of(arguments[0]).toAbsolutePath());
        var settings = Files.write(home.resolve("neo4j.conf"), List.of(
                "server.bolt.enabled=true",
                "server.bolt.listen_address=" + address,
                "server.bolt.advertised_address=" + address,
                "server.memory.pagecache.size=256m",
                "dbms.security.auth_enabled=true",
                "dbms.usage_report.enabled=false"));
        var server = new DatabaseManagementServiceBuilder(home).loadPropertiesFromFile(settings).build();
        server.database("system").executeTransactionally(
                "CREATE OR REPLACE USER tester SET PASSWORD 'only-for-tests' CHANGE NOT REQUIRED");
        System.out.println("bolt://" + address);
        Thread.currentThread().join();
    }
}
