// Managed memory that the runtime and the C library fill, which the program's own code never does.
#include "expect.h"

struct Node {
  Node* next;
  int key;
};

__global__ void add_next(Node* node) { node->key += node->next->key; }

int main() {
  Node* head = nullptr;
  OK(cudaMallocManaged(&head, sizeof(Node)));
  OK(cudaMallocManaged(&head->next, sizeof(Node)));
  EXPECT(sscanf("3 4", "%d %d", &head->key, &head->next->key) == 2);
  add_next<<<1, 1>>>(head);
  OK(cudaDeviceSynchronize());
  EXPECT(head->key == 7);
  OK(cudaFree(head->next));
  OK(cudaFree(head));
}
