/**
 * A test that connects to a server in another process may be testing the project's own code there, unrecorded. These are
 * the ports of servers that are not that: mail, DNS, databases, caches, queues and search.
 */
export const SERVICE_PORTS = [25, 53, 1025, 1433, 1521, 3306, 4222, 5432, 5672, 6379, 9042, 9092, 9200, 11211, 27017];
