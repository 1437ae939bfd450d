from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=80)
    kind = models.CharField(max_length=10, choices=[("bread", "Bread"), ("cake", "Cake"), ("pie", "Pie")])
    stock = models.IntegerField(default=0)
    on_sale = models.BooleanField(default=True)

    def __str__(self) -> str:
        return str(self.name)
